from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from thinc.api import Model
from thinc.types import Floats2d

if TYPE_CHECKING:
    from ..alignment.description import Description


def pool_edits(encoder: Model["Description", Floats2d]) -> Model["Description", Floats2d]:
    """[totals, max h, log(1 + sum h)] over each pair's encoded edits h >= 0: (pairs, nO).

    Through the maximum, one edit that matters decides the pair, however many do not.
    """
    return Model("pool_edits", forward, init=init, dims={"nO": None}, layers=[encoder])


def forward(model: Model, X: "Description", is_train: bool) -> tuple[Floats2d, Callable]:
    from ...nn.kernels import pool_groups

    encoded, backprop_encoder = model.layers[0](X, is_train)
    sums, peaks = pool_groups(encoded, X.edit_counts)

    def backprop(dY: Floats2d) -> "Description":
        d_peaks, d_logs = np.split(dY[:, X.totals.shape[1] :], 2, axis=1)
        pairs = np.repeat(np.arange(len(sums)), X.edit_counts)
        is_peak = (encoded == peaks[pairs]).astype(encoded.dtype)
        ties = np.maximum(pool_groups(is_peak, X.edit_counts)[0], 1)
        return backprop_encoder(is_peak * (d_peaks / ties)[pairs] + (d_logs / (1 + sums))[pairs])

    return np.hstack([X.totals, peaks, np.log1p(sums)]), backprop


def init(model: Model, X: "Description | None" = None, Y: Floats2d | None = None) -> None:
    if X is not None:
        model.layers[0].initialize(X=X)
        model.set_dim("nO", model.predict(X).shape[1], force=True)
