from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .decisions import Choice, Decision
from .groups import KEPT
from .sources import Inputs


@dataclass(frozen=True, repr=False)
class Outcome:
    """What the columns, summary and page are made from. `Duplicates` explains the fields."""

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
    decisions: list[Decision | Choice]
    precision: tuple[int, int]
    inputs: Inputs
    row_labels: Any = None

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
