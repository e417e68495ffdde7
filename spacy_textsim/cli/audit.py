import logging

from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, check_page, write_rows_and_page
from .options import (
    Columns,
    Encoder,
    File,
    LabelColumn,
    LabelSeparator,
    Model,
    OutputFile,
    Raw,
    Report,
    reads_files,
)
from .pipelines import load_bulk_pipeline

logger = logging.getLogger(__name__)


@reads_files
def audit(
    file: File,
    output: OutputFile = None,
    report: Report = None,
    model: Model = None,
    encoder: Encoder = None,
    raw: Raw = False,
    columns: Columns = None,
    label_column: LabelColumn = "label",
    label_separator: LabelSeparator = None,
    *,
    reading: ReadOptions,
) -> None:
    """Find the rows whose labels are likely to be wrong."""
    from ..classes.audit import finder
    from ..classes.labels import read_label_cells

    check_output(output, file)
    if report:
        check_page(report, file)
    rows = read_rows(file, reading)
    texts, labels = rows.texts(columns), read_label_cells(rows, label_column, label_separator)
    nlp = load_bulk_pipeline(model)
    found = finder.audit(nlp, texts, labels, encoder=encoder, raw=raw, source=name_of(file))
    page = found.render_page() if report else None
    write_rows_and_page(rows.with_columns(**found.list_columns()), output, page, report)
    logger.info(found.summarize())
