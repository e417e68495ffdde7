"""Expansions as vectors."""

from collections.abc import Sequence

import numpy as np

from ..core.compiled import kernel
from ..core.texts import number_distinct
from ..tables.pooling import add_rows, normalize_row
from ..tables.table import Table
from .packed import SEPARATOR, WEIGHT, Expansion, Packed, pack_expansion

_UNITS_PER_BATCH = 2048


def encode_expansions(
    table: Table, expansions_of_each_doc: Sequence[Sequence[Expansion]], k: int
) -> np.ndarray:
    """Float32 (docs, width), rows of length 1 or 0, from each unit's first k weighted words."""
    units = [pack_expansion(unit[:k]) for units in expansions_of_each_doc for unit in units]
    bounds = np.cumsum([0, *map(len, expansions_of_each_doc)])
    return _add_groups(encode_units(table, units), bounds)


def encode_units(table: Table, units: Sequence[Packed]) -> np.ndarray:
    """Float32 (units, width): the weighted mean direction of each unit's words, or zeros."""
    numbers, places = number_distinct(units)
    distinct = list(numbers)
    out = np.zeros((len(distinct), table.width), np.float32)
    for start in range(0, len(distinct), _UNITS_PER_BATCH):
        batch = distinct[start : start + _UNITS_PER_BATCH]
        terms = SEPARATOR.join([words for words, shares in batch if shares]).split(SEPARATOR)
        shares = np.frombuffer(b"".join([shares for _, shares in batch]), WEIGHT)
        bounds = np.cumsum([0] + [len(shares) for _, shares in batch]) // WEIGHT.itemsize
        words, rows, weights = table.look_up(terms, by_word=False)
        pieces = words.piece_bounds[words.ranges]
        _pool_terms(bounds, shares, pieces, words.ids, rows, weights, out[start:])
    return out[places]


@kernel
def _pool_terms(
    bounds: np.ndarray,
    shares: np.ndarray,
    pieces: np.ndarray,
    ids: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    vector = np.empty((1, out.shape[1]), np.float32)
    for unit in range(len(bounds) - 1):
        for term in range(bounds[unit], bounds[unit + 1]):
            for column in range(out.shape[1]):
                vector[0, column] = 0
            add_rows(ids, pieces[term, 0], pieces[term, 1], rows, weights, vector, 0)
            normalize_row(vector, 0)
            for column in range(out.shape[1]):
                out[unit, column] += shares[term] * vector[0, column]
        normalize_row(out, unit)


@kernel
def _add_groups(vectors: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    out = np.zeros((len(bounds) - 1, vectors.shape[1]), np.float32)
    for group in range(len(out)):
        for row in range(bounds[group], bounds[group + 1]):
            out[group] += vectors[row]
        normalize_row(out, group)
    return out
