import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..core.errors import TextsimError
from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, check_page, write_rows_and_page
from .cluster_options import Cluster, Files, MemoryLimit, Scheduler, Workers
from .options import Columns, Model, NamedEncoder, OutputFile, Raw, Report, reads_files
from .pipelines import load_bulk_pipeline

logger = logging.getLogger(__name__)

_LIST_HELP = "Give A,B,C or a file with one a line."


@reads_files
def keyphrases(
    file: Files,
    output: OutputFile = None,
    top: Annotated[
        int | None,
        Option(metavar="N", min=1, help="The most phrases for a row, or in the summary."),
    ] = None,
    stop_words: Annotated[
        str | None, Option(metavar="LIST", help=f"Words that no phrase may hold. {_LIST_HELP}")
    ] = None,
    keep: Annotated[
        str | None, Option(metavar="LIST", help=f"Phrases to list first and whole. {_LIST_HELP}")
    ] = None,
    summary: Annotated[
        bool, Option("--summary", help="Write the file's phrases and their counts, not its rows.")
    ] = False,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Count for each of this column's values.")
    ] = None,
    report: Report = None,
    model: Model = None,
    encoder: NamedEncoder = None,
    raw: Raw = False,
    columns: Columns = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
    memory_limit: MemoryLimit = None,
    *,
    reading: ReadOptions,
) -> None:
    """Add each row's keyphrases, best first: by the model's tagger if it has one, else by rank."""
    from ..phrases.extractor import find_keyphrases
    from ..phrases.word_lists import names_file, read_word_list

    if by and not (summary or report):
        raise TextsimError("--by needs --summary or --report.")
    settings: dict[str, Any] = {"top": None if summary else top, "raw": raw}
    settings.update(stop_words=read_word_list(stop_words), keep=read_word_list(keep))
    cluster = Cluster(scheduler, workers, memory_limit)
    if job := cluster.plan(
        file,
        output,
        model,
        columns,
        reading,
        encoder=encoder,
        report=report,
        summary=summary or None,
    ):
        from ..cluster.columns import make_keyphrases

        job.annotate(make_keyphrases, **settings)
        return
    inputs = [file, *(Path(one) for one in (stop_words, keep) if one and names_file(one))]
    check_output(output, *inputs)
    if report:
        check_page(report, *inputs)
    rows = read_rows(file, reading)
    texts, groups = rows.texts(columns), rows.values(by) if by else None
    found = find_keyphrases(
        load_bulk_pipeline(model), texts, encoder=encoder, source=name_of(file), **settings
    )
    counted = found.to_summary(groups, top if summary else None) if summary or report else found
    # A Parquet file's metadata speaks of its own columns.
    table = replace(rows, table=[], style=replace(rows.style, metadata=None)) if summary else rows
    result = counted if summary else found
    page = counted.render_page() if report else None
    write_rows_and_page(table.with_columns(**result.list_columns()), output, page, report)
    logger.info("\n".join([*found.content.notes, result.summarize()]))
