"""Pooling in which each occurrence of a word has a weight of its own."""

import numpy as np

from ..core.compiled import kernel
from .pooling import add_scaled_rows
from .table import Lookup

_PAIRS_AT_ONCE = 4096


@kernel
def sum_rows(
    ranges: np.ndarray, ids: np.ndarray, scales: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """The sum of `scales[p] * rows[ids[p]]` over each range of positions p."""
    sums = np.zeros((len(ranges), rows.shape[1]), np.float32)
    for target in range(len(ranges)):
        add_scaled_rows(ids, scales, ranges[target, 0], ranges[target, 1], rows, sums, target)
    return sums


def to_ranges(bounds: np.ndarray) -> np.ndarray:
    return bounds.repeat(2)[1:-1].reshape(-1, 2)


def normalize(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1, unless it is zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def multiply_pairs(vectors: np.ndarray, ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The dot product of each pair of rows. Only a few of the rows are copied at a time."""
    products = np.empty(len(ones), vectors.dtype)
    for start in range(0, len(ones), _PAIRS_AT_ONCE):
        step = slice(start, start + _PAIRS_AT_ONCE)
        products[step] = np.einsum("ij,ij->i", vectors[ones[step]], vectors[others[step]])
    return products


def scale_pieces(lookup: Lookup, word_weights: np.ndarray) -> np.ndarray:
    bounds = lookup.words.piece_bounds
    return lookup.weights.take(lookup.words.ids) * word_weights.repeat(bounds[1:] - bounds[:-1])


def pool_weighted(lookup: Lookup, word_weights: np.ndarray) -> np.ndarray:
    """Each text's vector, at length 1 or 0."""
    words = lookup.words
    ranges, scales = words.piece_bounds[words.ranges], scale_pieces(lookup, word_weights)
    return normalize(sum_rows(ranges, words.ids, scales, lookup.rows))
