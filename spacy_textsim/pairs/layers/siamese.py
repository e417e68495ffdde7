"""The layers of the Siamese LSTM."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model
from thinc.types import Floats2d, Ragged

from ..docs import Pairs


def pair_words() -> Model[Pairs, Ragged]:
    """The table's weighted row for each piece: (pairs,) -> 2 * pairs sequences, first texts first.

    A text with no piece gets one row of zeros, because Thinc cannot pool an empty sequence.
    """
    return Model("pair_words", _look_up_words)


def _look_up_words(model: Model, pairs: Pairs, is_train: bool) -> tuple[Ragged, Callable]:
    words, rows, weights = pairs.table.look_up([*pairs.texts1, *pairs.texts2])
    blank = np.zeros((1, rows.shape[1]), np.float32)
    sequences = [
        rows[ids] * weights[ids, None] if len(ids) else blank
        for ids in map(words.get_ids, range(len(words.ranges)))
    ]
    lengths = model.ops.asarray1i(list(map(len, sequences)))
    return Ragged(model.ops.asarray2f(np.concatenate(sequences)), lengths), lambda dY: []


def compare_halves() -> Model[Floats2d, Floats2d]:
    """[|u - v|; u * v] of a batch's first half u and second half v: (2 n, d) -> (n, 2 d)."""
    return Model("compare_halves", _compare)


def _compare(model: Model, X: Floats2d, is_train: bool) -> tuple[Floats2d, Callable]:
    xp = model.ops.xp
    u, v = xp.split(X, 2)

    def backprop(dY: Floats2d) -> Floats2d:
        d_gap, d_product = xp.split(dY, 2, axis=1)
        d_difference = d_gap * xp.sign(u - v)
        return xp.vstack([d_product * v + d_difference, d_product * u - d_difference])

    return xp.hstack([abs(u - v), u * v]), backprop


def tanh() -> Model[Floats2d, Floats2d]:
    """The hyperbolic tangent, for which Thinc has no layer."""
    return Model("tanh", _squash)


def _squash(model: Model, X: Floats2d, is_train: bool) -> tuple[Floats2d, Callable]:
    Y = model.ops.xp.tanh(X)
    return Y, lambda dY: dY * (1 - Y**2)
