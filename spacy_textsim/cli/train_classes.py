import logging
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..atomic import check_folder
from ..errors import TextsimError
from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.reading import read_rows
from .options import (
    Columns,
    ConfigFile,
    Dev,
    File,
    LabelColumn,
    Lang,
    Model,
    OutputFolder,
    reads_files,
)
from .pipelines import PIPELINE_MARKER, open_pipeline, save_pipeline

if TYPE_CHECKING:
    from ..features.class_labels import LabelledTexts

PAGE_NAME = "report.html"

logger = logging.getLogger(__name__)


@reads_files
def classes(
    file: File,
    output: OutputFolder,
    dev: Dev = None,
    lang: Lang = None,
    config: ConfigFile = None,
    model: Model = None,
    columns: Columns = None,
    label_column: LabelColumn = "label",
    label_separator: Annotated[
        str | None, Option(help="What parts several labels in one cell, such as ';'.")
    ] = None,
    *,
    reading: ReadOptions,
) -> None:
    """Train the word filter and the classifier, and write a page on how they do."""
    from ..features.class_labels import read_classes
    from ..reports.class_page import render_class_page
    from ..training.configs import choose_config
    from ..training.train_classes import train_classes

    def read(path: Path, known: list[str] | None) -> "LabelledTexts":
        rows = read_rows(path, reading)
        texts, cells = rows.texts(columns), rows.values(label_column)
        if label_separator:
            cells = [
                cell.split(label_separator) if isinstance(cell, str) and cell.strip() else cell
                for cell in cells
            ]
        try:
            return read_classes(texts, cells, known)
        except TextsimError as error:
            raise TextsimError(f"{name_of(path)}: {error}") from error

    check_folder(output, PIPELINE_MARKER, file, dev, config, model)
    settings = choose_config(config, "classes.cfg", lang)
    data = read(file, None)
    held_out = read(dev, data.labels) if dev else None
    base = open_pipeline(model, lang) if model else None
    nlp, validation = train_classes(settings, data, held_out, base)
    save_pipeline(nlp, output, {PAGE_NAME: render_class_page(nlp, data, validation, file.name)})
    if validation is not None:
        logger.info(
            f"Accuracy on {len(validation.scores):,} held-out texts: {validation.accuracy:.1%}."
        )
        is_missed = validation.targets.any(axis=0) & ~validation.targets[validation.hits].any(
            axis=0
        )
        if missed := list(compress(data.labels, is_missed)):
            logger.warning(
                f"{len(missed):,} class(es) never won and need more texts: {missed[:10]}"
            )
    logger.info(f"Saved the pipeline to {output}. Open {output / PAGE_NAME} to see how it does.")
