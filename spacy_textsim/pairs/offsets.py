"""From parts of what two texts say to parts of the texts as they were given."""

from collections.abc import Sequence

from ..text.cleaning.cleaner import Cleaner, Traced
from .alignment.differences import Part
from .check.check import Offsets, make_part


def trace_parts(cleaner: Cleaner, text1: str, text2: str, parts: Sequence[Part]) -> list[Part]:
    one, other = cleaner.trace(text1), cleaner.trace(text2)
    return [
        make_part(part.kind, text1, text2, _trace(one, part.offsets1), _trace(other, part.offsets2))
        for part in parts
    ]


def _trace(traced: Traced, offsets: Offsets) -> Offsets:
    if offsets is None or offsets[0] == offsets[1]:
        return None
    return int(traced.starts[offsets[0]]), int(traced.ends[offsets[1] - 1])
