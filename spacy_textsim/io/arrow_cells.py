"""Python's values as Arrow's and back, without a change to any."""

import math
import sys
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pyarrow as pa

from .cells import ABSENT, SpelledFloat, as_text, is_null

FLOAT_DIGITS = sys.float_info.dig + 2  # the most that a program prints of a float


def make_array(cells: list[Any]) -> pa.Array:
    """Cells that no one type holds exactly become text, which holds any."""
    cells = [None if cell is ABSENT else cell for cell in cells]
    kinds = set(map(type, _flatten(cells))) - {type(None)}
    # Arrow would turn true into 1.0, cut the times off a mix of dates and times, and give every
    # object all keys.
    is_uniform = (len(kinds) <= 1 or kinds <= {int, float, SpelledFloat}) and dict not in kinds
    if is_uniform and not (SpelledFloat in kinds and any(map(_exceeds_float, _flatten(cells)))):
        try:
            return pa.array(cells)
        except (pa.ArrowException, OverflowError):
            pass  # 20-digit numbers, say
    return pa.array([None if is_null(cell) else as_text(cell) for cell in cells], pa.string())


def nanoseconds_as_text(kind: pa.DataType) -> pa.DataType:
    """Python's times stop at microseconds, so finer ones become text to keep their digits."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(nanoseconds_as_text(field.type)) for field in kind])
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(nanoseconds_as_text(kind.value_type))
    return pa.string() if getattr(kind, "unit", None) == "ns" else kind


def _flatten(cells: list[Any] | tuple[Any, ...]) -> Iterator[Any]:
    for cell in cells:
        if isinstance(cell, list | tuple):
            yield from _flatten(cell)
        else:
            yield cell


def _exceeds_float(cell: Any) -> bool:
    if not isinstance(cell, SpelledFloat):
        return False
    digits = "".join(map(str, Decimal(cell.spelling).as_tuple().digits)).strip("0")
    return len(digits) > FLOAT_DIGITS or math.isinf(cell) or (cell == 0 and bool(digits))
