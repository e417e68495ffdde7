from spacy.util import registry
from thinc.api import Dropout, Linear, Model, chain, concatenate, zero_init
from thinc.types import Floats2d, Ragged

from ..features.pairs import FeatureFunction, Pairs
from ..layers.compare_halves import compare_halves
from ..layers.cpu import on_cpu
from ..layers.lstm import lstm
from ..layers.pair_features import pair_features
from ..layers.pair_words import pair_words
from ..layers.standardize import standardize
from ..layers.tanh import tanh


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
