"""One row of numbers for a whole pair. Swapping the two sides would not change it."""

import numpy as np

from ...core.compiled import allocating_helper
from ...tables.hashes import SEED, extend_hash
from ...tables.pooling import dot_rows, normalize_row
from .edits import find_run_end, is_name, keeps_place
from .links import UNLINKED, Side
from .relations import get_spelling
from .rewriter import KIND_NAMES, WORD

# Names take the place of plain words among the kinds that are counted.
_KIND_COUNT = len(KIND_NAMES)
_SIDE_WIDTH = 12 + 2 * _KIND_COUNT
TOTAL_WIDTH = 2 * _SIDE_WIDTH + 4

_TRIGRAM_BITS = 10


@allocating_helper
def _sum_vectors(side: Side) -> np.ndarray:
    """The sums of all terms, and of those with no equal in the other text."""
    sums = np.zeros((2, side.vectors.shape[1]), np.float32)
    vectors = side.vectors
    for at, weight in enumerate(side.weights):
        for target in range(1 if side.is_equal[at] else 2):
            for column in range(sums.shape[1]):
                sums[target, column] += weight * vectors[at, column]
    return sums


@allocating_helper
def _measure_side(one: Side, other: Side, scale: float) -> np.ndarray:
    row = np.zeros(_SIDE_WIDTH)
    weight = 1e-9
    for at, term in enumerate(one.terms):
        to, is_equal, term_weight = one.partners[at], one.is_equal[at], one.weights[at]
        weight += term_weight
        likeness = 1.0 if is_equal else 0.0
        if to != UNLINKED and not is_equal:
            likeness = float(dot_rows(one.vectors, at, other.vectors, to))
        row[0] += term_weight * is_equal
        row[1] += term_weight * likeness
        row[2] += term_weight * (to != UNLINKED)
        row[3] += is_equal
        row[7] += to != UNLINKED and not keeps_place(one, other, at, -1)
        row[8] += term_weight * (1 - likeness) / scale
        row[9] += not is_equal
        if term["kind"] != WORD or is_name(term):
            row[12 + 2 * term["kind"] + is_equal] += 1
    at = 0
    while at < len(one.terms):
        last = find_run_end(one, at)
        for size in range(2, 5):
            row[2 + size] += max(0, last - at + 2 - size)
        at = last + 1
    row[10], row[11] = len(one.terms), weight / scale
    for column in range(_SIDE_WIDTH):
        if column < 3:
            row[column] /= weight
        elif column < 7:
            row[column] /= max(len(one.terms), 1)
        else:
            row[column] = np.log1p(row[column])
    return row


@allocating_helper
def _share_trigrams(one: Side, other: Side, letters: np.ndarray) -> float:
    """Dice's overlap of the hashed letter trigrams."""
    counts = np.zeros(1 << _TRIGRAM_BITS, np.int32)
    total = shared = 0
    for is_second, terms in enumerate((one.terms, other.terms)):
        for term in terms:
            spelling = get_spelling(term, letters)
            for start in range(max(1, len(spelling) - 2)):
                state = SEED
                for position in range(start, min(start + 3, len(spelling))):
                    state = extend_hash(state, spelling[position])
                bucket = state >> np.uint64(64 - _TRIGRAM_BITS)
                counts[bucket] += -1 if is_second else 1
                shared += is_second and counts[bucket] >= 0
                total += 1
    return 2 * shared / total if total else 1.0


@allocating_helper
def describe_pair(
    one: Side, other: Side, letters: np.ndarray, scale: float, was_trimmed: bool, row: np.ndarray
) -> None:
    first, second = _measure_side(one, other, scale), _measure_side(other, one, scale)
    for column in range(_SIDE_WIDTH):
        row[column] = min(first[column], second[column])
        row[_SIDE_WIDTH + column] = max(first[column], second[column])
    sums, other_sums = _sum_vectors(one), _sum_vectors(other)
    for part in range(2):
        normalize_row(sums, part)
        normalize_row(other_sums, part)
        row[-4 + part] = dot_rows(sums, part, other_sums, part)
    row[-2], row[-1] = _share_trigrams(one, other, letters), was_trimmed
