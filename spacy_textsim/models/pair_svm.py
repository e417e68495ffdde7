import numpy as np
from spacy.util import registry
from thinc.api import Model, chain, concatenate
from thinc.types import Floats2d

from ..errors import TextsimError
from ..features.pairs import FeatureFunction, Pairs
from ..layers.compare_halves import compare_halves
from ..layers.cpu import on_cpu
from ..layers.pair_features import pair_features
from ..layers.scale import scale
from ..layers.standardize import standardize
from ..layers.svm import svm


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
