from functools import partial

from spacy.language import Language
from thinc.api import Config

from ..features.pairs import DEFAULT_LABEL
from .configs import find_component
from .labelled_pairs import LabelledPairs
from .running import run_training


def train_pairs(
    config: Config, training: LabelledPairs, dev: LabelledPairs, base: Language | None = None
) -> Language:
    scorer = config["components"][find_component(config, "paraphrase_scorer")]
    key = scorer.get("key", DEFAULT_LABEL)
    make_training, make_dev = (partial(pairs.make_docs, key=key) for pairs in (training, dev))
    return run_training(config, make_training, make_dev, base)
