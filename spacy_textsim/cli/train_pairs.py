import logging
from typing import Annotated

from typer import Option

from ..io.options import ReadOptions
from ..vectors.pipeline_folders import check_pipeline_folder, save_pipeline
from .options import (
    Columns,
    ConfigFile,
    Dev,
    Encoder,
    File,
    LabelColumn,
    Labels,
    Lang,
    Model,
    OutputFolder,
    Raw,
    reads_files,
)
from .pipelines import open_pipeline

logger = logging.getLogger(__name__)


@reads_files
def pairs(
    file: File,
    output: OutputFolder,
    dev: Dev = None,
    lang: Lang = None,
    config: ConfigFile = None,
    model: Model = None,
    encoder: Encoder = None,
    columns: Columns = None,
    label_column: LabelColumn = "label",
    labels: Labels = None,
    lookalikes: Annotated[
        bool, Option(help="Also learn from texts with one number, word or negation changed.")
    ] = True,
    raw: Raw = False,
    *,
    reading: ReadOptions,
) -> None:
    """Train the paraphrase scorer on binary, three-way or graded labels."""
    from ..nn.configs import choose_config
    from ..pairs.training.labelled_pairs import read_splits
    from ..pairs.training.scorer import train_pairs

    check_pipeline_folder(output, file, dev, config, model)
    settings = choose_config(config, "paraphrase_fast.cfg", lang)
    training, held_out = read_splits(file, dev, reading, columns, label_column, labels)
    base = open_pipeline(model, lang) if model else None
    nlp = train_pairs(
        settings, training, held_out, base, lookalikes=lookalikes, encoder=encoder, raw=raw
    )
    save_pipeline(nlp, output)
    logger.info(f"Saved the pipeline to {output}.")
