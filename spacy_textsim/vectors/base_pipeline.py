"""Training on top of the user's pipeline, whose other components stay as they are."""

import logging
from pathlib import Path
from typing import Any

from spacy.language import Language
from thinc.api import Config

from ..core.names import free_name
from ..nn.configs import naming_config_errors, rename_component
from .pipelines import ensure_vectorizer, find_vectorizer
from .replacement import remove_component

logger = logging.getLogger(__name__)


def add_from_config(nlp: Language, name: str, section: dict[str, Any]) -> Any:
    settings = dict(section)
    with naming_config_errors("The config"):
        return nlp.add_pipe(settings.pop("factory"), name, config=settings)


def list_own_components(config: Config, base: Language) -> list[str]:
    """Make room in `base` for the components that the config trains, and name them.

    The base's vectorizer serves in place of the config's, and so does whatever it would source.
    """
    settings, blank = config.interpolate()["components"], type(base)()
    # spaCy's own components do not say what they write, so their names stand for it.
    written = {
        name: getattr(add_from_config(blank, name, settings[name]), "writes", name)
        for name in config["nlp"]["pipeline"]
        if name != "sif_vectorizer" and "factory" in settings[name]
    }
    for name, component in reversed(base.components):
        if getattr(component, "writes", name) in written.values():
            logger.info(f"Training a component in place of '{name}'.")
            remove_component(base, name, will_return=name in written)
    if find_vectorizer(base) is None and len(settings.get("sif_vectorizer", {})) > 1:
        add_from_config(base, "sif_vectorizer", settings["sif_vectorizer"])
    vectorizer = ensure_vectorizer(base).name
    own = []
    for name in written:
        if config["components"][name].get("vectorizer") == "sif_vectorizer":
            config["components"][name]["vectorizer"] = vectorizer
        own.append(free_name(name, {*base.component_names, *config["components"].keys() - {name}}))
        rename_component(config, name, own[-1])
    return own


def source_components(config: Config, base: Language, folder: Path) -> None:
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
    training["score_weights"] = _mute_scores(config, base, own) | training.get("score_weights", {})
    initialize = config.setdefault("initialize", {})
    initialize["vectors"] = str(folder) if base.vocab.vectors.size else None
    initialize["before_init"] = {
        "@callbacks": "spacy.copy_from_base_model.v1",
        "tokenizer": str(folder),
    }


def _mute_scores(config: Config, base: Language, own: list[str]) -> dict[str, None]:
    """The frozen components' scores, which the data says nothing of, get no weight or column."""
    frozen = map(base.get_pipe_meta, base.component_names)
    trained = [base.get_factory_meta(config["components"][name]["factory"]) for name in own]
    return {
        score: None
        for meta in frozen
        for score in meta.default_score_weights or ()
        if not any(score in (other.default_score_weights or ()) for other in trained)
    }
