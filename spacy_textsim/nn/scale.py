from collections.abc import Callable
from typing import TypeAlias

from thinc.api import Model
from thinc.types import Floats2d

InT: TypeAlias = Floats2d
OutT: TypeAlias = Floats2d


def scale(gain: float) -> Model[InT, OutT]:
    """gain * x. Under Adam, the linear layer before it learns `gain` times as fast."""
    return Model("scale", forward, attrs={"gain": gain})


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    gain = model.attrs["gain"]
    return X * gain, lambda dY: dY * gain
