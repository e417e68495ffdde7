import logging
from pathlib import Path
from typing import Annotated

import typer

from ..io.options import ReadOptions
from .options import Columns, File, LabelColumn, Lang, Model, OutputFolder, reads_files
from .pipelines import (
    PIPELINE_MARKER,
    check_output_folder,
    load_pipeline,
    open_pipeline,
    save_pipeline,
)

logger = logging.getLogger(__name__)
app = typer.Typer(help="Train a pipeline on your own labelled pairs.", no_args_is_help=True)

Dev = Annotated[Path | None, typer.Option(help="Held-out pairs.", show_default="a tenth of FILE")]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="A spaCy config file.")]


@app.command()
@reads_files
def vectors(
    file: File,
    output: OutputFolder,
    dev: Dev = None,
    lang: Lang = None,
    config: ConfigFile = None,
    model: Model = None,
    columns: Columns = None,
    label_column: LabelColumn = "label",
    *,
    reading: ReadOptions,
) -> None:
    """Tune the table, so that cosines follow your scored or labelled pairs."""
    from ..training.tuning import load_tuning_settings, tune_pipeline
    from .labelled import read_splits

    check_output_folder(output, PIPELINE_MARKER, file, dev, config, model)
    settings = load_tuning_settings(config)
    training, held_out = read_splits(file, dev, reading, columns, label_column)
    nlp = load_pipeline(model, lang)
    tune_pipeline(nlp, training, held_out, settings)
    save_pipeline(nlp, output)
    logger.info(f"Saved the pipeline to {output}.")


@app.command()
@reads_files
def pairs(
    file: File,
    output: OutputFolder,
    dev: Dev = None,
    lang: Lang = None,
    config: ConfigFile = None,
    model: Model = None,
    columns: Columns = None,
    label_column: LabelColumn = "label",
    *,
    reading: ReadOptions,
) -> None:
    """Train the paraphrase scorer on binary, three-way or graded labels."""
    from ..training.train_pairs import load_pair_config, train_pairs
    from .labelled import read_splits

    check_output_folder(output, PIPELINE_MARKER, file, dev, config, model)
    settings = load_pair_config(config)
    if lang:
        settings["nlp"]["lang"] = lang
    training, held_out = read_splits(file, dev, reading, columns, label_column)
    base = open_pipeline(model, lang) if model else None
    save_pipeline(train_pairs(settings, training, held_out, base), output)
    logger.info(f"Saved the pipeline to {output}.")
