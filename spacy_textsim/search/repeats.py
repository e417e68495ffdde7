"""Rows that are equal in some respect."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .grouping import KEPT


class Runs(NamedTuple):
    firsts: np.ndarray  # for each row, the earliest with the same keys
    ranks: np.ndarray  # and how many such rows come before it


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
    # As text, because one file may hold the id 7 where another holds "7".
    spellings = [_spell(value) for value in values]
    return np.where([bool(text) for text in spellings], find_firsts(spellings), KEPT)


def _spell(value: Hashable) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Only a missing value, such as NaN or pandas' NA, fails to equal itself.
    is_missing = value is None or str(value == value) != "True"  # noqa: PLR0124
    return "" if is_missing else str(value).strip()
