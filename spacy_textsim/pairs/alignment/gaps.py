"""A gap is a run of terms with no equal in the other text, such as a phrase that was reworded."""

import numpy as np

from ...core.compiled import allocating_helper, helper
from ...tables.pooling import dot_rows, normalize_row
from .links import UNLINKED, Side

GAP_WIDTH = 3
# A longer gap is read in parts, which keeps long texts linear.
MAX_GAP = 8


@helper
def _sum_gap(side: Side, start: int, step: int, sums: np.ndarray, target: int) -> int:
    """Sum the terms from `start` to the gap's end in one direction. Returns how many."""
    for column in range(sums.shape[1]):
        sums[target, column] = 0
    at, count = start, 0
    while 0 <= at < len(side.terms) and not side.is_equal[at] and count < MAX_GAP:
        for column in range(sums.shape[1]):
            sums[target, column] += side.weights[at] * side.vectors[at, column]
        at, count = at + step, count + 1
    return count


@allocating_helper
def compare_gaps(one: Side, other: Side) -> np.ndarray:
    """For each term, its gap's cosine with the gap in the same place, and the two lengths."""
    rows = np.zeros((len(one.terms), GAP_WIDTH), np.float32)
    sums = np.empty((2, one.vectors.shape[1]), np.float32)
    start = 0
    while start < len(one.terms):
        if one.is_equal[start]:
            start += 1
            continue
        stop = start + _sum_gap(one, start, 1, sums, 0)
        before = one.partners[start - 1] if start else UNLINKED
        after = one.partners[stop] if stop < len(one.terms) else len(other.terms)
        other_length = _sum_gap(other, before + 1, 1, sums, 1)
        other_length = other_length or _sum_gap(other, after - 1, -1, sums, 1)
        normalize_row(sums, 0)
        normalize_row(sums, 1)
        values = float(dot_rows(sums, 0, sums, 1)), np.log(stop - start), np.log1p(other_length)
        for at in range(start, stop):
            rows[at, 0], rows[at, 1], rows[at, 2] = values
        start = stop
    return rows
