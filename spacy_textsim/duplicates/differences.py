"""Where the two texts of a pair differ. Unlike `explain`, this needs no scorer."""

import math
from collections.abc import Iterator, Sequence

from ..pairs.alignment.differences import Part, find_gravest
from ..pairs.alignment.reader import MAX_CHARACTERS, load_reader
from ..pairs.check.explanation import complete_differences
from ..pairs.marks import MAX_NAMED_DIFFERENCES, describe_differences
from ..tables.table import Table
from .reading import show_aside

# Texts as they are read, and their asides.
Side = tuple[Sequence[str], Sequence[str]]


def find_differences(
    lang: str,
    table: Table,
    kept: Side,
    own: Side,
    limit: int,
    *,
    has_passed: bool = False,
    thorough_count: float = math.inf,
) -> Iterator[tuple[list[Part], int]]:
    """Each pair's gravest differences, and the count of all.

    The check is slow. It has nothing to add about pairs that have passed it, or to a full list.
    After `thorough_count` pairs, it reads only those in which the alignment sees no difference.
    """
    ones, others = ([text[:MAX_CHARACTERS] for text in side] for side in (kept[0], own[0]))
    found: Iterator[tuple[list[Part], int]] = (([], 0) for _ in ones)
    if ones and table.splitter.characters is not None:
        found = find_gravest(load_reader(lang, table), ones, others, limit)
    for at, (one, other, (parts, count)) in enumerate(zip(ones, others, found, strict=True)):
        if count < (MAX_NAMED_DIFFERENCES if at < thorough_count else 1) and not has_passed:
            parts = complete_differences(lang, one, other, parts)
            count = len(parts)
        if kept[1][at] != own[1][at]:
            asides = show_aside(kept[1][at]), show_aside(own[1][at])
            parts, count = [*parts, Part("wrapping", *asides, None, None)], count + 1
        yield parts[:limit], count


def describe_pairs(lang: str, table: Table, kept: Side, own: Side) -> list[str]:
    """The cells of `likely_differences`."""
    found = find_differences(lang, table, kept, own, MAX_NAMED_DIFFERENCES)
    return [describe_differences(*differences) for differences in found]
