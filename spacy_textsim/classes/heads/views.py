"""Three views of a text's rows: their sum, the sum of its opening, and their extremes."""

from typing import NamedTuple

import numpy as np

from ...core.compiled import helper, kernel
from ...tables.pooling import add_scaled_rows, normalize_row
from ...tables.table import Lookup
from ...tables.weighted import scale_pieces

# A question's first words say what kind it is.
OPENING_DECAY = 0.75


class Views(NamedTuple):
    """Each view has length 1 or 0. The sums are given as a factor for each piece's row."""

    ranges: np.ndarray  # (texts, 2) of pieces
    whole: np.ndarray
    opening: np.ndarray
    extremes: np.ndarray  # (texts, 2 width): each column's largest and smallest value


def take_views(lookup: Lookup, word_weights: np.ndarray) -> Views:
    words = lookup.words
    ranges, whole = words.piece_bounds[words.ranges], scale_pieces(lookup, word_weights)
    return Views(ranges, whole, *_read_rows(ranges, words.ids, whole, lookup.rows))


@helper
def _invert_length(vectors: np.ndarray, row: int) -> np.float32:
    squares = np.float32(0)
    for column in range(vectors.shape[1]):
        squares += np.float32(vectors[row, column]) * np.float32(vectors[row, column])
    return np.float32(1) / np.sqrt(squares) if squares else squares


@helper
def _widen_extremes(
    ids: np.ndarray, scales: np.ndarray, start: int, stop: int, rows: np.ndarray, out: np.ndarray
) -> None:
    """Three rows at a time, which spares two in three of the loads and stores of `out`."""
    for first in range(start, stop, 3):
        second, third = min(first + 1, stop - 1), min(first + 2, stop - 1)
        i, j, k = ids[first], ids[second], ids[third]
        s_i, s_j, s_k = scales[first], scales[second], scales[third]
        for column in range(rows.shape[1]):
            a, b = s_i * np.float32(rows[i, column]), s_j * np.float32(rows[j, column])
            c = s_k * np.float32(rows[k, column])
            out[0, column] = _larger(_larger(a, b), _larger(c, out[0, column]))
            out[1, column] = _smaller(_smaller(a, b), _smaller(c, out[1, column]))


# `max` and `min` look out for NaN, which is slower.
@helper
def _larger(one: np.float32, other: np.float32) -> np.float32:
    return one if one > other else other


@helper
def _smaller(one: np.float32, other: np.float32) -> np.float32:
    return one if one < other else other


@kernel
def _read_rows(
    ranges: np.ndarray, ids: np.ndarray, whole: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Scales `whole` in place."""
    width = rows.shape[1]
    scales, opening = np.empty(len(ids), np.float32), np.empty(len(ids), np.float32)
    extremes = np.empty((len(ranges), 2 * width), np.float32)
    sums, bounds = np.empty((2, width), np.float32), np.empty((2, width), np.float32)
    for text in range(len(ranges)):
        start, stop, decay = ranges[text, 0], ranges[text, 1], np.float32(1)
        for column in range(width):
            sums[0, column] = sums[1, column] = bounds[0, column] = bounds[1, column] = 0
        add_scaled_rows(ids, whole, start, stop, rows, sums, 0)
        for piece in range(start, stop):
            # Each row counts by the root of its weighted length, so small words are heard too.
            scales[piece] = np.sqrt(abs(whole[piece]) * _invert_length(rows, ids[piece]))
            opening[piece] = scales[piece] * decay
            if scales[piece]:
                decay = decay * np.float32(OPENING_DECAY) if decay > 1e-4 else np.float32(0)
        add_scaled_rows(ids, opening, start, stop, rows, sums, 1)
        _widen_extremes(ids, scales, start, stop, rows, bounds)
        for column in range(width):
            extremes[text, column] = bounds[0, column]
            extremes[text, width + column] = bounds[1, column]
        normalize_row(extremes, text)
        factors = _invert_length(sums, 0), _invert_length(sums, 1)
        for piece in range(start, stop):
            whole[piece] *= factors[0]
            opening[piece] *= factors[1]
    return opening, extremes
