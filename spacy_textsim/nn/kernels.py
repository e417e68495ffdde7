"""The layers' compiled loops, apart so that importing a layer does not import numba."""

import numpy as np

from ..core.compiled import kernel
from ..tables.hashes import MISSING, get_value
from ..tables.pooling import add_rows, normalize_row


@kernel
def multiply_rows(X: np.ndarray, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    """X W^T + b, in tiles of two rows and four outputs, whose sums fit in registers."""
    Y = np.empty((len(X), len(W)), X.dtype)
    last = len(W) - 1
    for top in range(0, len(X), 2):
        low = min(top + 1, len(X) - 1)
        for i in range(0, len(W), 4):
            j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
            top_i = top_j = top_k = top_m = low_i = low_j = low_k = low_m = np.float32(0)
            for at in range(X.shape[1]):
                top_i, low_i = top_i + X[top, at] * W[i, at], low_i + X[low, at] * W[i, at]
                top_j, low_j = top_j + X[top, at] * W[j, at], low_j + X[low, at] * W[j, at]
                top_k, low_k = top_k + X[top, at] * W[k, at], low_k + X[low, at] * W[k, at]
                top_m, low_m = top_m + X[top, at] * W[m, at], low_m + X[low, at] * W[m, at]
            Y[top, i], Y[top, j], Y[top, k], Y[top, m] = top_i, top_j, top_k, top_m
            Y[low, i], Y[low, j], Y[low, k], Y[low, m] = low_i, low_j, low_k, low_m
    for row in range(len(Y)):
        for column in range(len(b)):
            Y[row, column] += b[column]
    return Y


@kernel
def find_word_rows(slots: np.ndarray, rows_by_key: np.ndarray) -> np.ndarray:
    """For each (key, class), the word's own row if it has one, else its class's."""
    rows = np.empty(len(slots), np.int64)
    for slot in range(len(slots)):
        row = get_value(rows_by_key, slots[slot, 0])
        rows[slot] = np.int64(slots[slot, 1]) if row == MISSING else row
    return rows


@kernel
def pool_groups(X: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sum and the maximum of each group of non-negative rows; zeros for an empty group."""
    sums = np.zeros((len(counts), X.shape[1]), X.dtype)
    peaks = np.zeros((len(counts), X.shape[1]), X.dtype)
    row = 0
    for group, count in enumerate(counts):
        for _ in range(count):
            for column in range(X.shape[1]):
                sums[group, column] += X[row, column]
                peaks[group, column] = max(peaks[group, column], X[row, column])
            row += 1
    return sums, peaks


@kernel
def pool_tokens(
    bounds: np.ndarray,
    lengths: np.ndarray,
    ranges: np.ndarray,
    offsets: np.ndarray,
    piece_bounds: np.ndarray,
    ids: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The unit vector of the words that each token overlaps; its former length and its pieces.

    `bounds` has each token's first character and its size, and `lengths` each text's tokens.
    """
    vectors = np.zeros((len(bounds), rows.shape[1]), np.float32)
    sizes, token = np.zeros((len(bounds), 2), np.float32), 0
    for text, length in enumerate(lengths):
        first, limit = ranges[text]
        for _ in range(length):
            while first < limit and offsets[first, 1] <= bounds[token, 0]:
                first += 1
            stop = first
            while stop < limit and offsets[stop, 0] < bounds[token, 0] + bounds[token, 1]:
                stop += 1
            add_rows(ids, piece_bounds[first], piece_bounds[stop], rows, weights, vectors, token)
            sizes[token, 0] = normalize_row(vectors, token)
            sizes[token, 1] = piece_bounds[stop] - piece_bounds[first]
            token += 1
    return vectors, sizes
