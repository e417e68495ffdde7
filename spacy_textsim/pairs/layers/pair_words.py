from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from thinc.api import Model
from thinc.types import Ragged

from ..docs import Pairs

InT: TypeAlias = Pairs
OutT: TypeAlias = Ragged


def pair_words() -> Model[InT, OutT]:
    """The table's weighted row for each piece: (pairs,) -> 2 * pairs sequences, first texts first.

    A text with no piece gets one row of zeros, because Thinc cannot pool an empty sequence.
    """
    return Model("pair_words", forward)


def forward(model: Model[InT, OutT], pairs: InT, is_train: bool) -> tuple[OutT, Callable]:
    words, rows, weights = pairs.table.look_up([*pairs.texts1, *pairs.texts2])
    blank = np.zeros((1, rows.shape[1]), np.float32)
    sequences = [
        rows[ids] * weights[ids, None] if len(ids) else blank
        for ids in map(words.get_ids, range(len(words.ranges)))
    ]
    lengths = model.ops.asarray1i(list(map(len, sequences)))
    return Ragged(model.ops.asarray2f(np.concatenate(sequences)), lengths), lambda dY: []
