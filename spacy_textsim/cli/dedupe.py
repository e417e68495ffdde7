import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from ..core.errors import TextsimError
from ..core.limits import DEFAULT_THRESHOLD
from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, check_page, write_rows_and_page
from .cluster_options import PANEL, Cluster, Files, MemoryLimit, Scheduler, Workers
from .options import Columns, IdColumn, Model, OutputFile, Report, reads_files
from .pipelines import load_bulk_pipeline

logger = logging.getLogger(__name__)


@reads_files
def dedupe(
    file: Files,
    against: Annotated[
        Path | None, Option(help="Look for each row in this file, and not in its own.")
    ] = None,
    within: Annotated[str | None, Option(help="Merge only rows that agree on this column.")] = None,
    threshold: Annotated[
        float, Option(help="The least probability that two rows mean the same.")
    ] = DEFAULT_THRESHOLD,
    drop: Annotated[bool, Option("--drop", help="Write only the kept rows.")] = False,
    output: OutputFile = None,
    report: Report = None,
    verify: Annotated[
        bool, Option(help="Have the scorer verify each pair. Else the threshold is a cosine.")
    ] = True,
    model: Model = None,
    columns: Columns = None,
    id_column: IdColumn = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
    memory_limit: MemoryLimit = None,
    shard_rows: Annotated[
        int | None,
        Option(help="Rows that one task searches.", show_default="by size", rich_help_panel=PANEL),
    ] = None,
    *,
    reading: ReadOptions,
) -> None:
    """Point each row that repeats an earlier one, in whatever words, to that row."""
    from ..duplicates.finder import find_duplicates
    from ..duplicates.output import Source, list_columns, summarize

    cluster = Cluster(scheduler, workers, memory_limit)
    if job := cluster.plan(file, output, model, columns, reading, report=report):
        from ..cluster.dedupe_job import dedupe_files

        dedupe_files(
            job,
            threshold=threshold,
            against=against,
            within=within,
            id_column=id_column,
            verify=verify,
            drop=drop,
            shard_rows=shard_rows,
        )
        return
    if shard_rows is not None:
        raise TextsimError("--shard-rows needs --workers or --scheduler.")
    inputs = list(filter(None, [file, against]))
    if report:
        check_page(report, *inputs)
    if against and against.resolve() == file.resolve():
        raise TextsimError(f"{name_of(file)}: --against names the same file. Leave it out.")
    rows = read_rows(file, reading)
    check_output(output, *inputs, one_column=drop and len(rows.columns) == 1)
    other_rows = read_rows(against, reading) if against else None
    source = Source.from_rows(rows, columns, id_column)
    other = None if other_rows is None else Source.from_rows(other_rows, columns, id_column)
    nlp = load_bulk_pipeline(model)
    found = find_duplicates(
        nlp,
        source.texts,
        threshold=threshold,
        against=other.texts if other else None,
        within=rows.values(within) if within else None,
        against_within=other_rows.values(within) if within and other_rows is not None else None,
        verify=verify,
    )
    page = None
    if report:
        from ..duplicates.page import render_duplicate_page

        page = render_duplicate_page(nlp, found, source, other, verify)
    if drop:
        rows = rows.take((found.duplicate_of < 0).nonzero()[0])
    else:
        rows = rows.with_columns(**list_columns(found, other or source))
    write_rows_and_page(rows, output, page, report)
    logger.info(summarize(found, other))
