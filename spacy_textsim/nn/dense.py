from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from thinc.api import Model, glorot_uniform_init
from thinc.types import Floats2d

InT: TypeAlias = Floats2d
OutT: TypeAlias = Floats2d


def dense(nO: int, *, rectify: bool) -> Model[InT, OutT]:
    """Y = X W^T + b, then max(Y, 0) if `rectify`: (rows, nI) -> (rows, nO).

    BLAS rounds a row differently by its place in the batch. In prediction this layer does not, so
    that a pair's score is the same to the last bit wherever it stands.
    """
    dims, params = {"nO": nO, "nI": None}, dict.fromkeys(["W", "b"])
    return Model("dense", forward, init=init, dims=dims, params=params, attrs={"rectify": rectify})


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    from .kernels import multiply_rows

    W, b = model.get_param("W"), model.get_param("b")
    Y = X @ W.T + b if is_train else multiply_rows(np.ascontiguousarray(X), W, b)
    if model.attrs["rectify"]:
        np.maximum(Y, 0, out=Y)

    def backprop(dY: OutT) -> InT:
        if model.attrs["rectify"]:
            dY = dY * (Y > 0)
        model.inc_grad("W", dY.T @ X)
        model.inc_grad("b", dY.sum(axis=0))
        return dY @ W

    return Y, backprop


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    if X is not None:
        model.set_dim("nI", X.shape[1], force=True)
        model.set_param("W", glorot_uniform_init(model.ops, (model.get_dim("nO"), X.shape[1])))
        model.set_param("b", model.ops.alloc1f(model.get_dim("nO")))
