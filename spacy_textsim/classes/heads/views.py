"""Three views of a text's rows: their sum, the sum of its opening, and their extremes."""

from typing import NamedTuple

import numpy as np

from ...core.compiled import helper, kernel
from ...tables.pooling import dot_rows, normalize_row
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
    squares = dot_rows(vectors, row, vectors, row)
    return np.float32(1) / np.sqrt(squares) if squares else squares


@kernel
def _read_rows(
    ranges: np.ndarray, ids: np.ndarray, whole: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Reads each row once, and scales `whole` in place."""
    width, opening = rows.shape[1], np.zeros(len(ids), np.float32)
    extremes = np.zeros((len(ranges), 2 * width), np.float32)
    row = np.empty((1, width), np.float32)
    sums, leads = np.empty_like(row), np.empty_like(row)
    highs, lows = np.empty(width, np.float32), np.empty(width, np.float32)
    for text in range(len(ranges)):
        start, stop, decay = ranges[text, 0], ranges[text, 1], np.float32(1)
        for column in range(width):
            sums[0, column] = leads[0, column] = highs[column] = lows[column] = 0
        for piece in range(start, stop):
            source, weight = ids[piece], whole[piece]
            for column in range(width):
                row[0, column] = rows[source, column]
            # Each row counts by the root of its weighted length, so small words are heard too.
            scale = np.sqrt(abs(weight) * _invert_length(row, 0))
            if not scale:
                continue
            opening[piece] = lead = scale * decay
            decay = decay * np.float32(OPENING_DECAY) if decay > 1e-4 else np.float32(0)
            for column in range(width):
                sums[0, column] += weight * row[0, column]
                leads[0, column] += lead * row[0, column]
            for column in range(width):
                value, high, low = scale * row[0, column], highs[column], lows[column]
                highs[column] = value if value > high else high
                lows[column] = value if value < low else low
        for column in range(width):
            extremes[text, column], extremes[text, width + column] = highs[column], lows[column]
        factors = _invert_length(sums, 0), _invert_length(leads, 0)
        for piece in range(start, stop):
            whole[piece] *= factors[0]
            opening[piece] *= factors[1]
        normalize_row(extremes, text)
    return opening, extremes
