import numpy as np

from ..compiled import helper, kernel
from .wordpiece import UNSURE, split_codes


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
    for position in range(start, stop):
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
    codes: np.ndarray,
    characters: np.ndarray,
    pieces: np.ndarray,
    unknown: int,
    rows: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> bool:
    """One text in one call, since calls cost more than its words. False if it is UNSURE."""
    bounds = np.array([0, len(codes)])
    ranges, _, _, piece_bounds, ids = split_codes(codes, bounds, characters, pieces, unknown)
    if ranges[0, 0] == UNSURE:
        return False
    pool(ranges, piece_bounds, ids, rows, weights, out)
    return True
