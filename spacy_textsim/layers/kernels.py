"""The layers' compiled loops, apart so that importing a layer does not import numba."""

import numpy as np

from ..compiled import kernel
from ..tables.hashing import MISSING, get_value


@kernel
def multiply_rows(X: np.ndarray, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    """X W + b. Zeros are skipped, and four inputs share each pass over the output row."""
    Y = np.empty((len(X), len(b)), X.dtype)
    used = np.zeros(X.shape[1] + 4, np.uint64)
    values = np.zeros(X.shape[1] + 4, X.dtype)
    for row in range(len(X)):
        count = 0
        for column in range(X.shape[1]):
            used[count], values[count] = column, X[row, column]
            count += X[row, column] != 0
        for spare in range(count, count + 4):
            used[spare], values[spare] = 0, 0
        for out in range(len(b)):
            Y[row, out] = b[out]
        for at in range(0, count, 4):
            i, j, k, m = used[at], used[at + 1], used[at + 2], used[at + 3]
            x_i, x_j, x_k, x_m = values[at], values[at + 1], values[at + 2], values[at + 3]
            for out in range(len(b)):
                Y[row, out] += x_i * W[i, out] + x_j * W[j, out] + x_k * W[k, out] + x_m * W[m, out]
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
