"""Layers that set the size of their columns."""

from collections.abc import Callable

from thinc.api import Model
from thinc.types import Floats2d


def scale(gain: float) -> Model[Floats2d, Floats2d]:
    """gain * x. Under Adam, the linear layer before it learns `gain` times as fast."""
    return Model("scale", _multiply, attrs={"gain": gain})


def _multiply(model: Model, X: Floats2d, is_train: bool) -> tuple[Floats2d, Callable]:
    gain = model.attrs["gain"]
    return X * gain, lambda dY: dY * gain


def standardize() -> Model[Floats2d, Floats2d]:
    """(x - mean) / deviation for each column, both fixed on the sample that initialises it."""
    dims: dict[str, int | None] = {"nI": None, "nO": None}
    return Model("standardize", _standardize, init=_measure_columns, dims=dims, attrs={"state": {}})


def _standardize(model: Model, X: Floats2d, is_train: bool) -> tuple[Floats2d, Callable]:
    state = model.attrs["state"]
    return (X - state["mean"]) / state["deviation"], lambda dY: dY / state["deviation"]


def _measure_columns(model: Model, X: Floats2d | None = None, Y: Floats2d | None = None) -> None:
    if X is not None:
        deviation = model.ops.xp.std(X, axis=0)
        deviation[deviation < 1e-6] = 1
        model.attrs["state"] = {"mean": X.mean(axis=0), "deviation": deviation}
        model.set_dim("nI", X.shape[1], force=True)
        model.set_dim("nO", X.shape[1], force=True)
