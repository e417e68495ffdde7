"""A front to `spacy train`, for all the `textsim train` commands."""

import logging
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, train
from thinc.api import Config

from ..components.pipelines import ensure_vectorizer, find_vectorizer, remove_component
from .configs import naming_config_errors

DocMaker = Callable[[Language], Iterable[Doc]]

logger = logging.getLogger(__name__)


def run_training(
    config: Config, make_training: DocMaker, make_dev: DocMaker, base: Language | None
) -> Language:
    """The pipeline at its best dev score, after the components of `base`, which stay unchanged."""
    config = config.copy()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if base is not None:
            _source_components(config, base, folder / "base")
        with naming_config_errors("The language"):
            tokenizing = base or spacy.blank(config["nlp"]["lang"])
        for split, make_docs in (("train", make_training), ("dev", make_dev)):
            config["paths"][split] = str(folder / f"{split}.spacy")
            DocBin(attrs=[], docs=make_docs(tokenizing)).to_disk(config["paths"][split])
        with naming_config_errors("The config"):
            untrained = init_nlp(config)
        train(untrained, folder, stdout=sys.stderr)
        nlp = spacy.load(folder / DIR_MODEL_BEST)
    nlp.config["paths"].update(train=None, dev=None)
    nlp.config["initialize"].update(vectors=None, before_init=None)
    return nlp


def add_from_config(nlp: Language, name: str, section: dict[str, Any]) -> Any:
    settings = dict(section)
    with naming_config_errors("The config"):
        return nlp.add_pipe(settings.pop("factory"), name, config=settings)


def list_own_components(config: Config, base: Language) -> list[str]:
    """Make room in `base` for the components that the config trains, and name them.

    The base's vectorizer serves in place of the config's, and so does whatever it would source.
    """
    own = [
        name
        for name in config["nlp"]["pipeline"]
        if name != "sif_vectorizer" and "factory" in config["components"][name]
    ]
    settings = config.interpolate()["components"]
    blank = type(base)()
    written = {
        getattr(add_from_config(blank, name, settings[name]), "writes", name) for name in own
    }
    for name, component in reversed(base.components):
        if name in own or getattr(component, "writes", None) in written:
            logger.info(f"Training a component in place of '{name}'.")
            remove_component(base, name, will_return=name in own)
    if find_vectorizer(base) is None and len(settings.get("sif_vectorizer", {})) > 1:
        add_from_config(base, "sif_vectorizer", settings["sif_vectorizer"])
    vectorizer = ensure_vectorizer(base).name
    for name in own:
        if config["components"][name].get("vectorizer") == "sif_vectorizer":
            config["components"][name]["vectorizer"] = vectorizer
    return own


def _source_components(config: Config, base: Language, folder: Path) -> None:
    own = list_own_components(config, base)
    base.to_disk(folder)
    sourced = base.component_names
    config["nlp"].update(lang=base.lang, pipeline=sourced + own, disabled=list(base.disabled))
    config["nlp"]["tokenizer"] = base.config["nlp"]["tokenizer"]
    config["components"] = {
        **{name: {"source": str(folder)} for name in sourced},
        **{name: config["components"][name] for name in own},
    }
    training = config["training"]
    training["frozen_components"] = sourced + [
        name for name in training.get("frozen_components", []) if name in own
    ]
    initialize = config.setdefault("initialize", {})
    initialize["vectors"] = str(folder) if base.vocab.vectors.size else None
    initialize["before_init"] = {
        "@callbacks": "spacy.copy_from_base_model.v1",
        "tokenizer": str(folder),
    }
