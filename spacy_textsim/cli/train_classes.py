import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..vectors.pipeline_folders import PAGE_NAME, check_pipeline_folder, save_pipeline
from .options import (
    Columns,
    ConfigFile,
    Dev,
    Encoder,
    File,
    LabelColumn,
    LabelSeparator,
    Lang,
    Model,
    OutputFolder,
    Raw,
    reads_files,
)
from .pipelines import open_pipeline

logger = logging.getLogger(__name__)


@reads_files
def classes(
    file: File,
    output: OutputFolder,
    dev: Dev = None,
    unlabelled: Annotated[
        Path | None, Option(help="More texts of the same kind, to learn from without labels.")
    ] = None,
    lang: Lang = None,
    config: ConfigFile = None,
    model: Model = None,
    encoder: Encoder = None,
    raw: Raw = False,
    columns: Columns = None,
    label_column: LabelColumn = "label",
    label_separator: LabelSeparator = None,
    *,
    reading: ReadOptions,
) -> None:
    """Train the word filter and the classifier, and write a page on how they do."""
    from ..classes.labels import read_class_rows
    from ..classes.training import train_classes
    from ..nn.configs import choose_config

    check_pipeline_folder(output, file, dev, unlabelled, config, model)
    settings = choose_config(config, "classes.cfg", lang)
    layout = columns, label_column, label_separator
    data = read_class_rows(read_rows(file, reading), *layout)
    held_out = read_class_rows(read_rows(dev, reading), *layout, data.labels) if dev else None
    others = []
    if unlabelled:
        rows = read_rows(unlabelled, reading)
        others = rows.texts(columns if len(rows.columns) > 1 else None)
    base = open_pipeline(model, lang) if model else None
    nlp, report = train_classes(
        settings, data, held_out, base, encoder, others, raw=raw, source=file.name
    )
    save_pipeline(nlp, output, report.render_page())
    report.log()
    logger.info(f"Saved the pipeline to {output}. Open {output / PAGE_NAME} to see how it does.")
