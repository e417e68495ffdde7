import logging

from ..atomic import check_folder
from ..io.options import ReadOptions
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
from .pipelines import (
    PIPELINE_MARKER,
    load_pipeline,
    open_pipeline,
    save_pipeline,
)

logger = logging.getLogger(__name__)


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

    check_folder(output, PIPELINE_MARKER, file, dev, config, model)
    settings = load_tuning_settings(config)
    training, held_out = read_splits(file, dev, reading, columns, label_column)
    nlp = load_pipeline(model, lang)
    tune_pipeline(nlp, training, held_out, settings)
    save_pipeline(nlp, output)
    logger.info(f"Saved the pipeline to {output}.")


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
    from ..training.configs import choose_config
    from ..training.train_pairs import train_pairs
    from .labelled import read_splits

    check_folder(output, PIPELINE_MARKER, file, dev, config, model)
    settings = choose_config(config, "paraphrase_fast.cfg", lang)
    training, held_out = read_splits(file, dev, reading, columns, label_column)
    base = open_pipeline(model, lang) if model else None
    save_pipeline(train_pairs(settings, training, held_out, base), output)
    logger.info(f"Saved the pipeline to {output}.")
