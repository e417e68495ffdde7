import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..atomic import check_folder
from ..errors import TextsimError
from ..io.formats import name_of
from ..io.options import ReadOptions
from .options import Columns, ConfigFile, Dev, Lang, Model, OutputFolder, reads_files
from .pipelines import PIPELINE_MARKER, open_pipeline, save_pipeline

if TYPE_CHECKING:
    from spacy.tokens import Doc

logger = logging.getLogger(__name__)


@reads_files
def keyphrases(
    file: Annotated[Path, Argument(help="Rows with phrases, posts with hashtags, or .spacy.")],
    output: OutputFolder,
    dev: Dev = None,
    lang: Lang = None,
    config: ConfigFile = None,
    model: Model = None,
    columns: Columns = None,
    label_column: Annotated[
        str | None,
        Option(help="The phrases' column or span group.", show_default="keyphrases, else hashtags"),
    ] = None,
    *,
    reading: ReadOptions,
) -> None:
    """Train the keyphrase tagger on lists of phrases, on hashtags, or on spans."""
    from ..io.phrase_rows import read_phrase_rows
    from ..io.reading import read_rows
    from ..training.configs import choose_config
    from ..training.labelled_phrases import KEY, read_span_docs
    from ..training.train_keyphrases import fit_schedule, hold_out, train_keyphrases

    check_folder(output, PIPELINE_MARKER, file, dev, config, model)
    settings = choose_config(config, "keyphrases.cfg", lang)
    nlp = open_pipeline(model, lang if model else settings.get("nlp", {}).get("lang"))

    def read_docs(path: Path) -> "list[Doc]":
        if path.suffix == ".spacy":
            docs = read_span_docs(path, nlp, label_column)
        else:
            docs = read_phrase_rows(read_rows(path, reading), nlp, columns, label_column)
        if not any(doc.spans[KEY] for doc in docs):
            raise TextsimError(f"{name_of(path)}: no text holds one of its phrases.")
        return docs

    docs = read_docs(file)
    training, held_out = (
        (docs, read_docs(dev)) if dev else hold_out(docs, str(nlp.lang), name_of(file))
    )
    if config is None:
        fit_schedule(settings, training)
    save_pipeline(train_keyphrases(settings, training, held_out, nlp if model else None), output)
    logger.info(f"Saved the pipeline to {output}.")
