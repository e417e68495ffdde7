"""Three views of a text's rows: their sum, the sum of its opening, and their extremes."""

from typing import NamedTuple

import numpy as np

from ..compiled import kernel
from ..tables.table import Lookup
from ..tables.weighted import scale_pieces

# A question's first words say what kind it is.
OPENING_DECAY = 0.75


class Views(NamedTuple):
    ranges: np.ndarray  # (texts, 2) of pieces
    whole: np.ndarray  # each piece's factor in the text's vector
    opening: np.ndarray  # and in the vector of its opening
    extremes: np.ndarray  # (texts, 2 width): each column's largest and smallest value


def take_views(lookup: Lookup, word_weights: np.ndarray) -> Views:
    words = lookup.words
    ranges, whole = words.piece_bounds[words.ranges], scale_pieces(lookup, word_weights)
    return Views(ranges, whole, *_read_rows(ranges, words.ids, whole, lookup.rows))


@kernel
def _read_rows(
    ranges: np.ndarray, ids: np.ndarray, scales: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    width = rows.shape[1]
    opening = np.zeros(len(ids), np.float32)
    extremes = np.zeros((len(ranges), 2 * width), np.float32)
    for text in range(len(ranges)):
        decay, highs, lows = np.float32(1), extremes[text, :width], extremes[text, width:]
        for piece in range(ranges[text, 0], ranges[text, 1]):
            row, squares = ids[piece], np.float32(0)
            for column in range(width):
                squares += np.float32(rows[row, column]) * np.float32(rows[row, column])
            if squares == 0 or scales[piece] <= 0:
                continue
            # Each row counts by the root of its weighted length, so small words are heard too.
            scale = np.sqrt(scales[piece] / np.sqrt(squares))
            opening[piece] = scale * decay
            decay = decay * np.float32(OPENING_DECAY) if decay > 1e-4 else np.float32(0)
            for column in range(width):
                value = scale * np.float32(rows[row, column])
                highs[column] = value if value > highs[column] else highs[column]
                lows[column] = value if value < lows[column] else lows[column]
    return opening, extremes
