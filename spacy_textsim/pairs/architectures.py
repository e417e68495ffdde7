from dataclasses import asdict

import numpy as np
from spacy.util import registry
from thinc.api import Dropout, Linear, Model, add, chain, concatenate, zero_init
from thinc.types import Floats2d, Ragged

from ..core.errors import TextsimError, import_extra
from ..nn.cpu import on_cpu
from ..nn.dense import dense
from ..nn.lstm import lstm
from ..nn.svm import svm
from ..text.lexicon import load_first_lexicon
from .docs import FeatureFunction, Pairs
from .layers.alignment import alignment
from .layers.edits import embed_edits, pool_edits
from .layers.pair_features import pair_features
from .layers.scaling import scale, standardize
from .layers.siamese import compare_halves, pair_words, tanh

ALIGNMENT_SCORER = "spacy-textsim.AlignmentScorer.v1"
MIN_WINDOW = 16


@registry.architectures(ALIGNMENT_SCORER)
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


@registry.architectures("spacy-textsim.PairSVM.v1")
@on_cpu
def build_pair_svm(
    features: FeatureFunction | None = None, vector_weight: float = 0.0, cost: float = 1.0
) -> Model[Pairs, Floats2d]:
    """An RBF SVM on the features, on [|u - v|; u * v] of the texts' vectors, or on both.

    Columns are standardised. The vectors' are then multiplied by `vector_weight`, because
    hundreds of them at full weight would drown a few features in the kernel.
    """
    inputs: list[Model] = []
    if features is not None:
        inputs.append(chain(pair_features(features), standardize()))
    if vector_weight:
        inputs.append(chain(pair_features(_compare_vectors), standardize(), scale(vector_weight)))
    if not inputs:
        raise TextsimError("The SVM has no input. Set its `features`, its `vector_weight` or both.")
    return chain(concatenate(*inputs), svm(cost=cost))


def _compare_vectors(pairs: Pairs) -> np.ndarray:
    return compare_halves().predict(pairs.table.encode([*pairs.texts1, *pairs.texts2]))


@registry.architectures("spacy-textsim.SiameseLSTM.v1")
@on_cpu
def build_siamese_lstm(
    pooling: Model[Ragged, Floats2d],
    width: int = 128,
    bidirectional: bool = False,
    features: FeatureFunction | None = None,
) -> Model[Pairs, Floats2d]:
    """One LSTM reads both texts, and a tanh layer compares its pooled states (Glazkova, 2020).

    The features, if any, pass through a tanh layer of their own and join the comparison.
    """
    pooling.to_cpu()
    encoder = lstm(width, bidirectional=bidirectional)
    inputs: Model = chain(pair_words(), Dropout(), encoder, pooling, compare_halves(), Dropout())
    if features is not None:
        dense: Model = chain(pair_features(features), standardize(), Linear(width), tanh())
        inputs = concatenate(inputs, dense)
    return chain(inputs, Linear(width), tanh(), Linear(2, init_W=zero_init))


@registry.architectures("spacy-textsim.TransformerScorer.v1")
@on_cpu
def build_transformer_scorer(
    name: str, features: FeatureFunction, window: int = 256, gain: float = 10.0
) -> Model[Pairs, Floats2d]:
    """The sum of a cross-encoder's logits and those of a linear model on the features.

    `name` is a Hugging Face model or folder, and is read only when training starts. The weights
    that start from zero learn `gain` times as fast as the pretrained ones.
    """
    import_extra("spacy_transformers", "transformers")
    from .layers.cross_encoder import cross_encoder

    if window < MIN_WINDOW:
        raise TextsimError(f"`window` must be at least {MIN_WINDOW} pieces, not {window}.")
    linear: Model = chain(
        pair_features(features), standardize(), Linear(2, init_W=zero_init), scale(gain)
    )
    return add(cross_encoder(name, window=window, gain=gain), linear)
