import logging
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from ..core.errors import TextsimError
from ..io.formats import name_of, naming_file
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, check_page, write_rows_and_page
from ..vectors.pipeline_folders import check_pipeline_folder, save_pipeline
from .options import Columns, Encoder, File, Model, OutputFile, Raw, Report, reads_files
from .pipelines import load_bulk_pipeline, load_pipeline

logger = logging.getLogger(__name__)


@reads_files
def topics(
    file: File,
    output: OutputFile = None,
    report: Report = None,
    count: Annotated[
        int | None,
        Option("--topics", help="How many to find.", show_default="chosen from the texts"),
    ] = None,
    min_fit: Annotated[
        float | None,
        Option(help="From 0 to 1. More leaves more rows in 'other'.", show_default="0.4"),
    ] = None,
    seeds: Annotated[
        str | None, Option(metavar="A,B", help="Subjects to start from. The rest is found.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the topics in this pipeline, for --model.")
    ] = None,
    edits: Annotated[
        Path | None, Option(metavar="FILE", help="Renames, merges and discards from the report.")
    ] = None,
    time_column: Annotated[
        str | None, Option(help="A column of dates, to show what is new and rising.")
    ] = None,
    date_order: Annotated[
        str | None, Option(help="dmy, mdy or ymd.", show_default="what the dates show")
    ] = None,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Compare this column's values, such as regions.")
    ] = None,
    model: Model = None,
    encoder: Encoder = None,
    raw: Raw = False,
    columns: Columns = None,
    *,
    reading: ReadOptions,
) -> None:
    """Group the rows by what they are about, name each group, and follow it over time."""
    from ..io.dates import read_dates
    from ..topics.finder import find_topics
    from ..topics.saving import check_nothing_lost

    if date_order and not time_column:
        raise TextsimError("--date-order needs --time-column.")
    inputs = list(filter(None, [file, edits]))
    check_output(output, *inputs)
    if report:
        check_page(report, *inputs)
    if save:
        check_pipeline_folder(save)
    rows, times = read_rows(file, reading), None
    if time_column:
        with naming_file(file):
            times = read_dates(rows.values(time_column), time_column, date_order)
    found = find_topics(
        load_pipeline(model) if save else load_bulk_pipeline(model),
        rows.texts(columns),
        count=count,
        min_fit=min_fit,
        encoder=encoder,
        raw=raw,
        seeds=seeds,
        edits=edits,
        times=times,
        by=rows.values(by) if by else None,
        source=name_of(file),
    )
    if model and not found.run.has_saved_topics:
        logger.info(
            f"'{model}' has no saved topics. It lends only its table: these are found anew."
        )
    if save:
        check_nothing_lost(found.run, save)
    pipeline = found.to_pipeline() if save else None
    page = found.render_page() if report else None
    with suppress(BrokenPipeError) if save else nullcontext():  # `| head` must not stop the saving
        write_rows_and_page(rows.with_columns(**found.list_columns()), output, page, report)
    if save and pipeline:
        save_pipeline(pipeline, save)
    for line in [*found.notes, found.summarize()]:
        logger.info(line)
