from collections.abc import Callable
from typing import TypeAlias

from thinc.api import Model
from thinc.types import Floats2d

InT: TypeAlias = Floats2d
OutT: TypeAlias = Floats2d


def compare_halves() -> Model[InT, OutT]:
    """[|u - v|; u * v] of a batch's first half u and second half v: (2 n, d) -> (n, 2 d)."""
    return Model("compare_halves", forward)


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    xp = model.ops.xp
    u, v = xp.split(X, 2)

    def backprop(dY: OutT) -> InT:
        d_gap, d_product = xp.split(dY, 2, axis=1)
        d_difference = d_gap * xp.sign(u - v)
        return xp.vstack([d_product * v + d_difference, d_product * u - d_difference])

    return xp.hstack([abs(u - v), u * v]), backprop
