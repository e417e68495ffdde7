"""A front to `spacy train` for the paraphrase scorer."""

import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, train
from thinc.api import Config

from ..components.pipelines import ensure_vectorizer
from ..errors import TextsimError
from ..features.pairs import DEFAULT_LABEL
from .configs import naming_config_errors, read_config
from .labelled_pairs import LabelledPairs


def load_pair_config(path: Path | None) -> Config:
    if path is None:
        text = (files("spacy_textsim") / "data" / "paraphrase_fast.cfg").read_text("utf-8")
        return Config().from_str(text, interpolate=False)
    return read_config(path)


def train_pairs(
    config: Config, training: LabelledPairs, dev: LabelledPairs, base: Language | None = None
) -> Language:
    """The pipeline at its best dev score. It keeps the components of `base`, unchanged."""
    config = config.copy()
    scorer = _find_scorer(config)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if base is not None:
            _source_components(config, scorer, base, folder / "base")
        key = config["components"][scorer].get("key", DEFAULT_LABEL)
        with naming_config_errors("The language"):
            blank = spacy.blank(config["nlp"]["lang"])
        for split, pairs in (("train", training), ("dev", dev)):
            config["paths"][split] = str(folder / f"{split}.spacy")
            DocBin(attrs=[], docs=pairs.make_docs(blank, key)).to_disk(config["paths"][split])
        with naming_config_errors("The config"):
            untrained = init_nlp(config)
        train(untrained, folder, stdout=sys.stderr)
        nlp = spacy.load(folder / DIR_MODEL_BEST)
    nlp.config["paths"].update(train=None, dev=None)
    nlp.config["initialize"].update(vectors=None, before_init=None)
    return nlp


def _find_scorer(config: Config) -> str:
    for name, settings in config.get("components", {}).items():
        if settings.get("factory") == "paraphrase_scorer":
            return name
    raise TextsimError("The config has no component whose factory is 'paraphrase_scorer'.")


def _source_components(config: Config, scorer: str, base: Language, folder: Path) -> None:
    """Put the base pipeline's components, frozen, in place of the config's own of those names."""
    if scorer in base.component_names:
        base.remove_pipe(scorer)
    vectorizer = ensure_vectorizer(base).name
    base.to_disk(folder)
    sourced = base.component_names
    own = [name for name in config["nlp"]["pipeline"] if name not in [*sourced, "sif_vectorizer"]]
    config["nlp"].update(lang=base.lang, pipeline=sourced + own, disabled=list(base.disabled))
    config["nlp"]["tokenizer"] = base.config["nlp"]["tokenizer"]
    config["components"] = {
        **{name: {"source": str(folder)} for name in sourced},
        **{name: config["components"][name] for name in own},
    }
    config["components"][scorer]["vectorizer"] = vectorizer
    training = config["training"]
    training["frozen_components"] = [*sourced, *training.get("frozen_components", [])]
    initialize = config.setdefault("initialize", {})
    initialize["vectors"] = str(folder) if base.vocab.vectors.size else None
    initialize["before_init"] = {
        "@callbacks": "spacy.copy_from_base_model.v1",
        "tokenizer": str(folder),
    }
