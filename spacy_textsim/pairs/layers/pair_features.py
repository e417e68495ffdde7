from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from thinc.api import Model
from thinc.types import Floats2d

from ...core.errors import TextsimError
from ..docs import FeatureFunction, Pairs

InT: TypeAlias = Pairs
OutT: TypeAlias = Floats2d


def pair_features(features: FeatureFunction) -> Model[InT, OutT]:
    """A feature function as a layer with no weights: (pairs,) -> (pairs, nO).

    If the function has a `layer`, that is initialised with this one and its state is saved.
    """
    attrs = {"features": features, "needs_docs": getattr(features, "needs_docs", False)}
    if isinstance(getattr(features, "layer", None), Model):
        attrs.update(get_state=get_state, set_state=set_state)
    return Model("pair_features", forward, init=init, dims={"nO": None}, attrs=attrs)


def forward(model: Model[InT, OutT], pairs: InT, is_train: bool) -> tuple[OutT, Callable]:
    values = np.asarray(model.attrs["features"](pairs), np.float32)
    if values.ndim != 2 or len(values) != len(pairs) or not np.isfinite(values).all():
        raise TextsimError(
            f"A feature function must give one row of finite numbers for each pair. For "
            f"{len(pairs)} pairs it gave shape {values.shape}."
        )
    # An empty list, as in spaCy's extractors, because `add` and `concatenate` sum these gradients.
    return model.ops.asarray2f(values), lambda d_values: []


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    if X is not None:
        if "get_state" in model.attrs:
            model.attrs["features"].layer.initialize(X=X)
        model.set_dim("nO", model.predict(X).shape[1], force=True)


def get_state(model: Model) -> dict[str, Any]:
    return model.attrs["features"].layer.attrs["state"]


def set_state(model: Model, state: dict[str, Any]) -> None:
    model.attrs["features"].layer.attrs["state"] = state
