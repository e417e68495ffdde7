"""Rows that are equal in some respect."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .groups import KEPT


class Runs(NamedTuple):
    firsts: np.ndarray  # for each row, the earliest with the same keys
    ranks: np.ndarray  # and how many such rows come before it


class Repeats(NamedTuple):
    firsts: np.ndarray  # for each row, the earliest with its text and group
    distinct: np.ndarray  # those earliest rows, but for the ones that can match nothing
    is_blank: np.ndarray


def find_repeats(texts: Sequence[str], groups: np.ndarray, *others: Sequence[str]) -> Repeats:
    """A repeat agrees on the `others` too. A blank text or a missing group repeats nothing."""
    rows = np.arange(len(texts))
    is_blank = np.fromiter((not text or text.isspace() for text in texts), bool, len(texts))
    can_match = ~is_blank & (groups != KEPT)
    keys = [find_firsts(column) for column in (texts, *filter(any, others))]
    firsts = np.where(can_match, find_runs(*keys, groups).firsts, rows)
    return Repeats(firsts, np.flatnonzero(can_match & (firsts == rows)), is_blank)


def follow_firsts(
    firsts: np.ndarray, fates: np.ndarray, scores: np.ndarray, pointable: np.ndarray | int
) -> tuple[np.ndarray, np.ndarray]:
    """A repeat shares the fate and score of its first row. If that row is kept, and lies before
    `pointable`, the repeat points to it."""
    points_to_first = (fates == KEPT) & (firsts < pointable)
    return np.where(points_to_first, firsts, fates), np.where(points_to_first, 1, scores)


def find_runs(*keys: np.ndarray) -> Runs:
    order = np.lexsort(keys)
    places = np.arange(len(order))
    is_new = np.any([np.diff(key[order], prepend=key[order[:1]]) != 0 for key in keys], axis=0)
    starts = np.maximum.accumulate(places * is_new)
    runs = Runs(np.empty_like(order), np.empty_like(order))
    runs.firsts[order], runs.ranks[order] = order[starts], places - starts
    return runs


def find_firsts(values: Iterable[Hashable]) -> np.ndarray:
    """For each value, the position of the earliest that equals it."""
    seen: dict[Hashable, int] = {}
    return np.fromiter((seen.setdefault(value, at) for at, value in enumerate(values)), np.int64)


def number_groups(values: Sequence[Hashable]) -> np.ndarray:
    """A number for each distinct value, or KEPT for a missing one, which agrees with nothing."""
    spellings = [spell_group(value) for value in values]
    return np.where([bool(text) for text in spellings], find_firsts(spellings), KEPT)


def spell_group(value: Hashable) -> str:
    """As text, because one file may hold the id 7 where another holds "7". Empty if missing."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Only a missing value, such as NaN or pandas' NA, fails to equal itself.
    is_missing = value is None or str(value == value) != "True"  # noqa: PLR0124
    return "" if is_missing else str(value).strip()
