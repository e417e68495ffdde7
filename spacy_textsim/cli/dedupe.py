import logging
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..core.errors import TextsimError
from ..core.limits import DEFAULT_THRESHOLD
from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, check_page, write_rows_and_page
from .cluster_options import PANEL, Cluster, Files, MemoryLimit, Scheduler, Workers
from .options import Columns, Encoder, IdColumn, Model, OutputFile, Raw, Report, reads_files
from .pipelines import load_bulk_pipeline

logger = logging.getLogger(__name__)


class Keep(StrEnum):
    FIRST = "first"
    LAST = "last"
    LONGEST = "longest"


@reads_files
def dedupe(
    file: Files,
    against: Annotated[
        Path | None, Option(help="Look for each row in this file or index, and not in its own.")
    ] = None,
    within: Annotated[str | None, Option(help="Merge only rows that agree on this column.")] = None,
    threshold: Annotated[
        float | None,
        Option(
            help="The least probability for a sure duplicate.",
            show_default=f"the scorer's own, or {DEFAULT_THRESHOLD}",
        ),
    ] = None,
    drop: Annotated[bool, Option("--drop", help="Leave out the sure duplicates.")] = False,
    drop_likely: Annotated[
        bool, Option("--drop-likely", help="Leave out the likely duplicates as well as the sure.")
    ] = False,
    decisions: Annotated[
        Path | None, Option(help="Obey and learn from this file, which the report downloads.")
    ] = None,
    keep: Annotated[
        Keep | None, Option(help="Which row of a group is kept.", show_default="first")
    ] = None,
    keep_max: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Keep the row with the greatest number or date here."),
    ] = None,
    output: OutputFile = None,
    report: Report = None,
    verify: Annotated[
        bool, Option(help="Have the scorer verify each pair. Else the threshold is a cosine.")
    ] = True,
    model: Model = None,
    encoder: Encoder = None,
    raw: Raw = False,
    columns: Columns = None,
    id_column: IdColumn = None,
    label_column: Annotated[
        str | None, Option(help="Count and report the matches that disagree on this column.")
    ] = None,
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
    """Point each row that surely or likely repeats another, in whatever words, to that row."""
    from ..duplicates.file_job import dedupe_rows
    from ..duplicates.output import list_columns
    from ..duplicates.summary import summarize

    cluster = Cluster(scheduler, workers, memory_limit)
    refused: dict[str, Any] = {
        "report": report,
        "label_column": label_column,
        "decisions": decisions,
    }
    if job := cluster.plan(file, output, model, columns, reading, encoder=encoder, **refused):
        from ..cluster.dedupe_job import dedupe_files

        dedupe_files(
            job,
            threshold=threshold,
            against=against,
            within=within,
            id_column=id_column,
            verify=verify,
            drop=drop,
            drop_likely=drop_likely,
            keep=str(keep or Keep.FIRST),
            keep_max=keep_max,
            shard_rows=shard_rows,
            raw=raw,
        )
        return
    if shard_rows is not None:
        raise TextsimError("--shard-rows needs --workers or --scheduler.")
    inputs = list(filter(None, [file, against, decisions]))
    if report:
        check_page(report, *inputs)
    if against and against.resolve() == file.resolve():
        raise TextsimError(f"{name_of(file)}: --against names the same file. Leave it out.")
    rows, drop = read_rows(file, reading), drop or drop_likely
    check_output(output, *inputs, one_column=drop and len(rows.columns) == 1)
    found = dedupe_rows(
        load_bulk_pipeline(model),
        rows,
        read_rows(against, reading) if against and not against.is_dir() else against,
        columns=columns,
        id_column=id_column,
        label_column=label_column,
        within=within,
        keep=keep,
        keep_max=keep_max,
        threshold=threshold,
        verify=verify,
        decisions=decisions or (),
        encoder=encoder,
        raw=raw,
    )
    page = found.render_page() if report else None
    if drop:
        rows = rows.take(found.list_kept(drop_likely))
    else:
        rows = rows.with_columns(**list_columns(found))
    write_rows_and_page(rows, output, page, report)
    for line in summarize(found, drop_likely):
        logger.info(line)
