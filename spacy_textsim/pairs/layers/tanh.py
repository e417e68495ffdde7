from collections.abc import Callable
from typing import TypeAlias

from thinc.api import Model
from thinc.types import Floats2d

InT: TypeAlias = Floats2d
OutT: TypeAlias = Floats2d


def tanh() -> Model[InT, OutT]:
    """The hyperbolic tangent, for which Thinc has no layer."""
    return Model("tanh", forward)


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    Y = model.ops.xp.tanh(X)
    return Y, lambda dY: dY * (1 - Y**2)
