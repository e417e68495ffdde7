from dataclasses import asdict

import numpy as np
from spacy.util import registry
from thinc.api import Dropout, Model, chain, concatenate
from thinc.types import Floats2d

from ..features.alignment.lexicon import load_first_lexicon
from ..features.pairs import FeatureFunction, Pairs
from ..layers.alignment import alignment
from ..layers.cpu import on_cpu
from ..layers.dense import dense
from ..layers.embed_edits import embed_edits
from ..layers.pair_features import pair_features
from ..layers.pool_edits import pool_edits
from ..layers.standardize import standardize


@registry.architectures("spacy-textsim.AlignmentScorer.v1")
@on_cpu
def build_alignment_scorer(
    width: int = 64,
    word_width: int = 8,
    max_words: int = 200,
    features: FeatureFunction | None = None,
) -> Model[Pairs, Floats2d]:
    """Aligns the two texts, encodes each edit between them, and judges the edits together."""
    encoder: Model = chain(
        embed_edits(word_width, max_words), dense(width, rectify=True), dense(width, rectify=True)
    )
    evidence: Model = chain(alignment(), pool_edits(encoder))
    if features is not None:
        evidence = concatenate(evidence, chain(pair_features(features), standardize()))
    return chain(evidence, dense(width, rectify=True), Dropout(0.0), dense(2, rectify=False))


class AlignmentFeatures:
    """The fast model's numbers for a whole pair, for use in other models."""

    def __init__(self) -> None:
        self.layer = alignment()

    def __call__(self, pairs: Pairs) -> np.ndarray:
        if not self.layer.attrs["state"]:
            self.layer.attrs["state"] = asdict(load_first_lexicon(pairs.lang))
        return self.layer.predict(pairs).totals


@registry.misc("spacy-textsim.AlignmentFeatures.v1")
@on_cpu
def create_alignment_features() -> FeatureFunction:
    return AlignmentFeatures()
