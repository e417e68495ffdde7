from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .decisions import Decision
from .groups import KEPT


@dataclass(frozen=True)
class Duplicates:
    """What `find_duplicates` finds. Rows count from 0.

    With `against`, the rows that are pointed to are positions in `against`.

    duplicate_of: For each text, the kept row that it surely repeats, or -1.
    scores: For each text, its score against that row, or 0. An accepted pair scores 1.
    likely_of: For each text that is no sure duplicate, the kept row that it is likely to repeat, or
        -1. That row is itself neither a sure nor a likely duplicate.
    likely_scores: For each text, the likely model's probability for that pair, or 0.
    rejected: An array of pairs: a text that is no sure duplicate, and a neighbour that it was tried
        against.
    rejected_scores: The score of each such pair, or NaN if it cannot be verified.
    questions: An array of pairs like those, whose decisions would teach most, the first first.
    question_scores: The likely model's probability for each.
    blank_count: The number of empty texts.
    unknown_count: The number of texts with no word that the table knows.
    threshold: The threshold of a sure duplicate.
    likely_threshold: The threshold of a likely one.
    decisions: The decisions that were given.
    precision: Of the decided pairs that were likely duplicates before the decisions: how many were
        accepted, and how many there were.
    """

    duplicate_of: np.ndarray
    scores: np.ndarray
    likely_of: np.ndarray
    likely_scores: np.ndarray
    rejected: np.ndarray
    rejected_scores: np.ndarray
    questions: np.ndarray
    question_scores: np.ndarray
    blank_count: int
    unknown_count: int
    threshold: float
    likely_threshold: float
    decisions: list[Decision]
    precision: tuple[int, int]

    @property
    def unverified_count(self) -> int:
        """The number of pairs that cannot be verified."""
        return int(np.isnan(self.rejected_scores).sum())

    @cached_property
    def groups(self) -> list[list[int]]:
        """Each row that has sure duplicates, followed by them."""
        return _list_groups(self.duplicate_of)

    @cached_property
    def likely_groups(self) -> list[list[int]]:
        """Each row that has likely duplicates, followed by them."""
        return _list_groups(self.likely_of)


def _list_groups(pointers: np.ndarray) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    rows = np.flatnonzero(pointers != KEPT)
    for row, kept in zip(rows.tolist(), pointers[rows].tolist(), strict=True):
        groups.setdefault(kept, [kept]).append(row)
    return sorted(groups.values())
