"""The alignment reads no signs, case or mood, so the check's objections complete its account."""

from bisect import bisect_left
from collections.abc import Iterator

from ..alignment.differences import GRAVITY, Part
from .check import Finding, load_check, make_part


def complete_differences(lang: str, text1: str, text2: str, aligned: list[Part]) -> list[Part]:
    finding, objections = load_check(lang)(text1, text2)
    if finding == Finding.RESTYLED:  # "0.5L" is not another number than "500ml".
        return [part for part in aligned if part.kind in ("wording", "name")]
    marks = bytearray(len(text1)), bytearray(len(text2))
    for part in aligned:
        for marked, (start, end) in _list_sides(marks, part):
            marked[start:end] = b"\1" * (end - start)
    unseen = [
        part
        for part in dict.fromkeys(objections)
        if not any(any(marked[start:end]) for marked, (start, end) in _list_sides(marks, part))
    ]
    return sorted(aligned + unseen, key=lambda part: GRAVITY.index(part.kind))


def _list_sides(
    marks: tuple[bytearray, bytearray], part: Part
) -> Iterator[tuple[bytearray, tuple[int, int]]]:
    sides = zip(marks, (part.offsets1, part.offsets2), strict=True)
    return ((marked, offsets) for marked, offsets in sides if offsets)


def cut_agreements(
    agreements: list[Part], differences: list[Part], text1: str, text2: str
) -> list[Part]:
    """What is left of each agreement around the differences that lie inside it."""
    inner = sorted(
        (part.offsets1, part.offsets2)
        for part in differences
        if part.offsets1 and part.offsets2 and part.kind in ("case", "sign", "identifier", "number")
    )
    parts = []
    for part in agreements:
        (start1, end1), (start2, end2) = part.offsets1 or (0, 0), part.offsets2 or (0, 0)
        first, stop = (bisect_left(inner, ((at, 0), (0, 0))) for at in (start1, end1))
        for one, other in inner[first:stop]:
            if one[1] <= end1 and start2 <= other[0] and other[1] <= end2:
                parts.append(
                    make_part(part.kind, text1, text2, (start1, one[0]), (start2, other[0]))
                )
                start1, start2 = one[1], other[1]
        parts.append(make_part(part.kind, text1, text2, (start1, end1), (start2, end2)))
    return [part for part in parts if part.text1.strip()]
