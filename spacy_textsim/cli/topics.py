import logging
from typing import Annotated

from typer import Option

from ..core.errors import TextsimError
from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, check_page, write_rows_and_page
from .options import Columns, Encoder, File, Model, OutputFile, Report, reads_files
from .pipelines import load_pipeline_for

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
        Option(help="From 0 to 1. More leaves more rows in 'other'.", show_default="0.5"),
    ] = None,
    model: Model = None,
    encoder: Encoder = None,
    columns: Columns = None,
    *,
    reading: ReadOptions,
) -> None:
    """Group the rows by what they are about, and name each group."""
    from ..topics.finder import MIN_FIT, find_topics
    from ..topics.page import render_topic_page, summarize
    from ..vectors.job_encoder import settle_choice

    check_output(output, file)
    if report:
        check_page(report, file)
    rows = read_rows(file, reading)
    texts = rows.texts(columns)
    nlp = load_pipeline_for(texts, file, model, encoder)
    choice = settle_choice(nlp, encoder)
    try:
        found = find_topics(
            nlp, texts, count=count, min_fit=MIN_FIT if min_fit is None else min_fit, encoder=choice
        )
    except TextsimError as error:
        raise TextsimError(f"{name_of(file)}: {error}") from error
    page = render_topic_page(nlp, found, texts, name_of(file), choice) if report else None
    rows = rows.with_columns(topic=found.topic_of, topic_label=found.labels)
    write_rows_and_page(rows, output, page, report)
    logger.info(summarize(found))
