from collections.abc import Callable
from typing import TypeAlias

from thinc.api import Model
from thinc.types import Floats2d

InT: TypeAlias = Floats2d
OutT: TypeAlias = Floats2d


def standardize() -> Model[InT, OutT]:
    """(x - mean) / deviation for each column, both fixed on the sample that initialises it."""
    dims: dict[str, int | None] = {"nI": None, "nO": None}
    return Model("standardize", forward, init=init, dims=dims, attrs={"state": {}})


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    state = model.attrs["state"]
    return (X - state["mean"]) / state["deviation"], lambda dY: dY / state["deviation"]


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    if X is not None:
        deviation = model.ops.xp.std(X, axis=0)
        deviation[deviation < 1e-6] = 1
        model.attrs["state"] = {"mean": X.mean(axis=0), "deviation": deviation}
        model.set_dim("nI", X.shape[1], force=True)
        model.set_dim("nO", X.shape[1], force=True)
