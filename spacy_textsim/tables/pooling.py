import numpy as np

from ..core.compiled import helper, kernel
from ..core.prefetch import LINE_BYTES, prefetch
from .wordpiece import UNSURE, split_codes

# A row is asked for this many rows before it is added.
_AHEAD = 8
# From this length on, a text repeats enough pieces that it pays to add each one's row once.
_MERGED_PIECES, _MERGE_SLOTS = 48, 1024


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
    """Add the weighted rows `ids[start:stop]` to `out[target]`. It suits a word's few pieces."""
    for position in range(start, stop):
        row = ids[position]
        weight = weights[row]
        for column in range(rows.shape[1]):
            out[target, column] += weight * np.float32(rows[row, column])


@helper
def add_scaled_rows(
    ids: np.ndarray,
    scales: np.ndarray,
    start: int,
    stop: int,
    rows: np.ndarray,
    out: np.ndarray,
    target: int,
) -> None:
    """Add `scales[p] * rows[ids[p]]` to `out[target]`, for each p from `start` to `stop`."""
    last = stop - 1
    # Four at a time, which spares three in four of the loads and stores of `out`.
    for first in range(start, stop, 4):
        for later in range(first + _AHEAD, min(first + _AHEAD + 4, len(ids))):
            prefetch_row(rows, ids[later])
        second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
        i, j, k, m = ids[first], ids[second], ids[third], ids[fourth]
        w_i, w_j = scales[first], scales[second] * np.float32(second > first)
        w_k, w_m = (
            scales[third] * np.float32(third > second),
            scales[fourth] * np.float32(fourth > third),
        )
        for column in range(rows.shape[1]):
            total = out[target, column] + w_i * np.float32(rows[i, column])
            total += w_j * np.float32(rows[j, column])
            total += w_k * np.float32(rows[k, column])
            out[target, column] = total + w_m * np.float32(rows[m, column])


@helper
def prefetch_row(rows: np.ndarray, row: int) -> None:
    start = row * rows.strides[0]
    for line in range(0, rows.strides[0], 4 * LINE_BYTES):
        prefetch(rows, start + line)
        prefetch(rows, start + line + LINE_BYTES)
        prefetch(rows, start + line + 2 * LINE_BYTES)
        prefetch(rows, start + line + 3 * LINE_BYTES)


@helper
def _merge_repeats(
    ids: np.ndarray, scales: np.ndarray, start: int, stop: int, places: np.ndarray
) -> int:
    """Move the distinct ids to the front, each with its summed scale. Returns their end.

    Ids that share a slot of `places` may stay apart, which costs only time.
    """
    for free in range(_MERGE_SLOTS):
        places[free] = start
    end = np.uint64(start + 1)
    for position in range(np.uint64(start + 1), np.uint64(stop)):
        row, scale = ids[position], scales[position]
        slot = np.uint64(row) % np.uint64(_MERGE_SLOTS)
        earlier = np.uint64(places[slot])
        is_new = ids[earlier] != row
        place = end if is_new else earlier
        ids[end], scales[end], places[slot] = row, 0, place
        scales[place] += scale
        end += np.uint64(is_new)
    return int(np.int64(end))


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


@helper
def find_largest(values: np.ndarray, start: int, stop: int) -> int:
    """numba's own `argmax` is slow to compile, and loading a kernel with it imports SciPy."""
    best = start
    for position in range(start + 1, stop):
        if values[position] > values[best]:
            best = position
    return best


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

    Returns whether any was. It overwrites `ids`.
    """
    scales, places = np.empty(len(ids), np.float32), np.empty(_MERGE_SLOTS, np.int32)
    for position in range(len(ids)):
        scales[position] = weights[np.uint32(ids[position])]
    any_unsure = False
    for text in range(len(ranges)):
        if ranges[text, 0] == UNSURE:
            out[text, 0], any_unsure = np.nan, True
            continue
        for column in range(out.shape[1]):
            out[text, column] = 0
        start, stop = piece_bounds[ranges[text, 0]], piece_bounds[ranges[text, 1]]
        if stop - start >= _MERGED_PIECES:
            stop = _merge_repeats(ids, scales, start, stop, places)
        add_scaled_rows(ids, scales, start, stop, rows, out, text)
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
