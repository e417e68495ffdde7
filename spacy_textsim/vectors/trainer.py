"""A front to `spacy train`, for all the `textsim train` commands."""

import io
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, train
from thinc.api import Config

from ..nn.configs import naming_config_errors
from .base_pipeline import source_components

DocMaker = Callable[[Language], Iterable[Doc]]

_TO_STDERR = "spacy-textsim.ToStderr.v1"


@spacy.registry.loggers(_TO_STDERR)
def create_stderr_logger(logger: Callable) -> Callable:
    """The config's own logger, for a run whose other messages are dropped."""
    return lambda nlp, stdout, stderr: logger(nlp, sys.stderr, sys.stderr)


def run_training(
    config: Config, make_training: DocMaker, make_dev: DocMaker, base: Language | None
) -> Language:
    """The pipeline at its best dev score, after the components of `base`, which stay unchanged."""
    config = config.copy()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if base is not None:
            source_components(config, base, folder / "base")
        with naming_config_errors("The language"):
            tokenizing = base or spacy.blank(config["nlp"]["lang"])
        for split, make_docs in (("train", make_training), ("dev", make_dev)):
            config["paths"][split] = str(folder / f"{split}.spacy")
            DocBin(attrs=[], docs=make_docs(tokenizing)).to_disk(config["paths"][split])
        with naming_config_errors("The config"):
            untrained = init_nlp(config)
        # The loop's own messages speak of a folder that is about to go.
        logger = untrained.config["training"]["logger"]
        untrained.config["training"]["logger"] = {"@loggers": _TO_STDERR, "logger": logger}
        train(untrained, folder, stdout=io.StringIO())
        nlp = spacy.load(folder / DIR_MODEL_BEST)
    nlp.config["training"]["logger"] = logger
    nlp.config["paths"].update(train=None, dev=None)
    nlp.config["initialize"].update(vectors=None, before_init=None)
    return nlp
