import logging

from ..io.options import ReadOptions
from ..vectors.pipeline_folders import check_pipeline_folder, save_pipeline
from .options import (
    Columns,
    ConfigFile,
    Dev,
    File,
    LabelColumn,
    Labels,
    Lang,
    Model,
    OutputFolder,
    Raw,
    reads_files,
)
from .pipelines import load_pipeline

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
    labels: Labels = None,
    raw: Raw = False,
    *,
    reading: ReadOptions,
) -> None:
    """Tune the table, so that cosines follow your scored or labelled pairs."""
    from ..pairs.training.labelled_pairs import read_splits
    from ..pairs.training.table import load_tuning_settings, tune_pipeline

    check_pipeline_folder(output, file, dev, config, model)
    settings = load_tuning_settings(config)
    training, held_out = read_splits(file, dev, reading, columns, label_column, labels)
    nlp = load_pipeline(model, lang)
    tune_pipeline(nlp, training, held_out, settings, raw)
    save_pipeline(nlp, output)
    logger.info(f"Saved the pipeline to {output}.")
