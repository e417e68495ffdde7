import logging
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
    Lang,
    Model,
    OutputFolder,
    reads_files,
)
from .pipelines import open_pipeline

logger = logging.getLogger(__name__)


@reads_files
def classes(
    file: File,
    output: OutputFolder,
    dev: Dev = None,
    lang: Lang = None,
    config: ConfigFile = None,
    model: Model = None,
    encoder: Encoder = None,
    columns: Columns = None,
    label_column: LabelColumn = "label",
    label_separator: Annotated[
        str | None, Option(help="What parts several labels in one cell, such as ';'.")
    ] = None,
    *,
    reading: ReadOptions,
) -> None:
    """Train the word filter and the classifier, and write a page on how they do."""
    from ..classes.labels import read_class_rows
    from ..classes.page import render_class_page
    from ..classes.training import train_classes
    from ..nn.configs import choose_config

    check_pipeline_folder(output, file, dev, config, model)
    settings = choose_config(config, "classes.cfg", lang)
    layout = columns, label_column, label_separator
    data = read_class_rows(read_rows(file, reading), *layout)
    held_out = read_class_rows(read_rows(dev, reading), *layout, data.labels) if dev else None
    base = open_pipeline(model, lang) if model else None
    nlp, validation = train_classes(settings, data, held_out, base, encoder)
    save_pipeline(nlp, output, render_class_page(nlp, data, validation, file.name))
    if validation is not None:
        logger.info(
            f"Accuracy on {len(validation.scores):,} held-out texts: {validation.accuracy:.1%}."
        )
        if missed := validation.list_missed(data.labels):
            logger.warning(
                f"{len(missed):,} class(es) never won and need more texts: {missed[:10]}"
            )
    logger.info(f"Saved the pipeline to {output}. Open {output / PAGE_NAME} to see how it does.")
