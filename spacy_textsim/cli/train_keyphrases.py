import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..io.formats import name_of
from ..io.options import ReadOptions
from ..vectors.pipeline_folders import check_pipeline_folder, save_pipeline
from .options import Columns, ConfigFile, Dev, Lang, Model, OutputFolder, Raw, reads_files
from .pipelines import open_pipeline

logger = logging.getLogger(__name__)


@reads_files
def keyphrases(
    file: Annotated[Path, Argument(help="Rows with phrases, posts with hashtags, or .spacy.")],
    output: OutputFolder,
    dev: Dev = None,
    lang: Lang = None,
    config: ConfigFile = None,
    model: Model = None,
    raw: Raw = False,
    columns: Columns = None,
    label_column: Annotated[
        str | None,
        Option(help="The phrases' column or span group.", show_default="keyphrases, else hashtags"),
    ] = None,
    *,
    reading: ReadOptions,
) -> None:
    """Train the keyphrase tagger on lists of phrases, on hashtags, or on spans."""
    from ..nn.configs import choose_config
    from ..phrases.training.tagger import fit_schedule, hold_out, make_reader, train_keyphrases

    check_pipeline_folder(output, file, dev, config, model)
    settings = choose_config(config, "keyphrases.cfg", lang)
    nlp = open_pipeline(model, lang if model else settings.get("nlp", {}).get("lang"))
    reader = make_reader(settings, nlp, columns, label_column, raw)
    training, cleaner = reader.read(file, reading), reader.cleaner
    if dev:
        held_out = reader.read(dev, reading)
    else:
        training, held_out = hold_out(training, str(nlp.lang), name_of(file))
    if config is None:
        fit_schedule(settings, training)
    trained = train_keyphrases(settings, training, held_out, nlp if model else None, cleaner)
    save_pipeline(trained, output)
    logger.info(f"Saved the pipeline to {output}.")
