import numpy as np

from ..core.compiled import helper, kernel
from .wordpiece import UNSURE, split_codes

# Of a batch's texts. For one text, a tuple is quicker to make.
Lengths = np.ndarray | tuple[int]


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
    # Four at a time, so that their waits for memory overlap.
    rest = stop - (stop - start) % 4
    for position in range(start, rest, 4):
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
) -> None:
    """Write the unit-length weighted sum of each range of words."""
    for text in range(len(ranges)):
        for column in range(out.shape[1]):
            out[text, column] = 0
        start, stop = piece_bounds[ranges[text, 0]], piece_bounds[ranges[text, 1]]
        add_rows(ids, start, stop, rows, weights, out, text)
        normalize_row(out, text)


@kernel
def split_and_pool(
    utf32: bytes,
    lengths: Lengths,
    characters: np.ndarray,
    pieces: np.ndarray,
    unknown: int,
    rows: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> list[int] | None:
    """All in one call, since calls cost more than a few texts do. Returns any UNSURE texts."""
    codes, bounds = np.frombuffer(utf32, np.uint32), np.zeros(len(lengths) + 1, np.int64)
    for text, length in enumerate(lengths):
        bounds[text + 1] = bounds[text] + length
    ranges, _, _, piece_bounds, ids = split_codes(codes, bounds, characters, pieces, unknown)
    unsure = [text for text in range(len(ranges)) if ranges[text, 0] == UNSURE]
    for skipped in unsure:
        ranges[skipped, 0] = ranges[skipped, 1] = 0
    pool(ranges, piece_bounds, ids, rows, weights, out)
    return unsure if len(unsure) else None
