import numpy as np

from ..core.compiled import helper, kernel
from ..core.prefetch import LINE_BYTES, prefetch
from .wordpiece import UNSURE, split_codes

# A row is asked for this many rows before it is added.
_AHEAD = 8


@helper
def add_rows(
    ids: np.ndarray,
    start: int,
    stop: int,
    rows: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
    target: int,
) -> None:
    """Add the weighted rows `ids[start:stop]` to `out[target]`."""
    # Four at a time, which spares three in four of the loads and stores of `out`.
    rest = stop - (stop - start) % 4
    for position in range(start, rest, 4):
        for later in range(position + _AHEAD, min(position + _AHEAD + 4, len(ids))):
            for line in range(0, rows.strides[0], LINE_BYTES):
                prefetch(rows, ids[later] * rows.strides[0] + line)
        i, j, k, m = ids[position], ids[position + 1], ids[position + 2], ids[position + 3]
        w_i, w_j, w_k, w_m = weights[i], weights[j], weights[k], weights[m]
        for column in range(rows.shape[1]):
            first = w_i * np.float32(rows[i, column]) + w_j * np.float32(rows[j, column])
            second = w_k * np.float32(rows[k, column]) + w_m * np.float32(rows[m, column])
            out[target, column] += first + second
    for position in range(rest, stop):
        row = ids[position]
        weight = weights[row]
        for column in range(rows.shape[1]):
            out[target, column] += weight * np.float32(rows[row, column])


@helper
def normalize_row(out: np.ndarray, target: int) -> np.float32:
    """Scale `out[target]` to length 1, unless it is zero. Returns its former length."""
    squares = np.float32(0)
    for column in range(out.shape[1]):
        squares += out[target, column] * out[target, column]
    length = np.sqrt(squares)
    if length > 0:
        scale = np.float32(1) / length
        for column in range(out.shape[1]):
            out[target, column] *= scale
    return length


@helper
def dot_rows(left: np.ndarray, left_row: int, right: np.ndarray, right_row: int) -> np.float32:
    total = np.float32(0)
    for column in range(left.shape[1]):
        total += left[left_row, column] * right[right_row, column]
    return total


@kernel
def pool(
    ranges: np.ndarray,
    piece_bounds: np.ndarray,
    ids: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> bool:
    """Write the unit-length weighted sum of each range of words, or NaN if the range is UNSURE.

    Returns whether any was.
    """
    any_unsure = False
    for text in range(len(ranges)):
        if ranges[text, 0] == UNSURE:
            out[text, 0], any_unsure = np.nan, True
            continue
        for column in range(out.shape[1]):
            out[text, column] = 0
        start, stop = piece_bounds[ranges[text, 0]], piece_bounds[ranges[text, 1]]
        add_rows(ids, start, stop, rows, weights, out, text)
        normalize_row(out, text)
    return any_unsure


@kernel
def split_and_pool(
    utf32: bytes,
    lengths: np.ndarray,
    characters: np.ndarray,
    pieces: np.ndarray,
    unknown: int,
    rows: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> bool:
    """All in one call, since calls cost more than a few texts do."""
    codes, bounds = np.frombuffer(utf32, np.uint32), np.empty(len(lengths) + 1, np.int64)
    bounds[0] = 0
    for text in range(len(lengths)):
        bounds[text + 1] = bounds[text] + lengths[text]
    ranges, _, _, piece_bounds, ids = split_codes(codes, bounds, characters, pieces, unknown)
    return pool(ranges, piece_bounds, ids, rows, weights, out)
