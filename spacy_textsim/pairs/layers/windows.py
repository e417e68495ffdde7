"""A tokenised pair as a transformer's inputs, in as many windows as it needs."""

import numpy as np
from tokenizers import Encoding

# The columns of a window, which has a row for each piece.
PIECE, TYPE, SIDE, SHARED = range(4)
# The values of SIDE. Zero is padding.
SPECIAL, FIRST, SECOND = 1, 2, 3


def cut_windows(encoding: Encoding, max_pieces: int) -> list[np.ndarray]:
    """Window k holds the k-th part of each text, between the special pieces. Nothing is dropped."""
    ids = np.array(encoding.ids, np.int64)
    sides = np.array([SPECIAL if at is None else FIRST + at for at in encoding.sequence_ids])
    special, first, second = (np.flatnonzero(sides == side) for side in (SPECIAL, FIRST, SECOND))
    shared = np.isin(ids, np.intersect1d(ids[first], ids[second]))
    pieces = np.stack([ids, encoding.type_ids, sides, shared], axis=1)
    if len(pieces) <= max_pieces:
        return [pieces]
    # Each text's share of a window is rounded up, which may take two more places.
    count = -(-(len(first) + len(second)) // (max_pieces - len(special) - 2))
    parts = zip(np.array_split(first, count), np.array_split(second, count), strict=True)
    return [pieces[np.sort(np.concatenate([special, *part]))] for part in parts]


def group_by_length(lengths: np.ndarray, max_padded: int) -> list[list[int]]:
    """Positions in groups of like length, each of at most `max_padded` pieces or one window."""
    groups: list[list[int]] = []
    for position in np.argsort(lengths, kind="stable").tolist():
        if not groups or (len(groups[-1]) + 1) * lengths[position] > max_padded:
            groups.append([])
        groups[-1].append(position)
    return groups
