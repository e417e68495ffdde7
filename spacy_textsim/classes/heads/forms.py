"""A text's form, which tells its kind where its topic does not: as in "What is a <noun>?".

Its outline keeps the small words, and of the others only their shapes. Its subject is the first
of the others, as "river" is in "What Siberian river flows north?".
"""

from typing import NamedTuple

import numpy as np

from ...tables.characters import tabulate_lower_case
from ...tables.splitter import join_codes
from ...tables.table import Lookup
from ...tables.weighted import pool_weighted
from .base import Batch
from .ngrams import Terms

# A small word's row is shorter than this share of the median, once it is weighted.
SMALL_LENGTH = 0.5
# Each common word counts this much of the one before it. A name counts less, and takes no turn.
SUBJECT_DECAY, NAME_WEIGHT = 0.4, 0.3
OUTLINE_VALUE = 0.2
# The runs of a longer outline share the weight of so many.
USUAL_LENGTH = 10

_EDGE, _LOWER, _DIGIT, _NAME, _CAPITALS = np.arange(1, 6, dtype=np.uint64)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)
_LAST_CODE = 0x590  # Past Latin, Greek, Cyrillic and Armenian.
_IS_UPPER = tabulate_lower_case(_LAST_CODE + 1) != np.arange(_LAST_CODE + 1)


class Forms(NamedTuple):
    subjects: np.ndarray  # (texts, width), of length 1 or 0
    outlines: Terms  # runs of two and of three


def find_small_rows(lookup: Lookup) -> np.ndarray:
    squares = np.einsum("ij,ij->i", lookup.rows, lookup.rows, dtype=np.float32)
    lengths = np.sqrt(squares) * lookup.weights
    return lengths < SMALL_LENGTH * np.median(lengths)


def read_forms(batch: Batch, is_small_row: np.ndarray) -> Forms:
    texts, lookup, words, is_kept = (
        batch.texts,
        batch.lookup,
        batch.lookup.words,
        batch.word_weights > 0,
    )
    owners = words.list_owners()
    is_small = is_small_row[words.ids[words.piece_bounds[:-1]]] & (np.diff(words.piece_bounds) == 1)
    codes, starts = join_codes(texts)
    first, last = np.minimum(codes[starts[owners, None] + words.offsets - [0, 1]], _LAST_CODE).T
    opens = np.arange(len(owners)) == words.ranges[owners, 0]
    is_name = _IS_UPPER[first] & ~opens
    shapes = np.select(
        [
            (is_small | opens) & is_kept,
            is_name & _IS_UPPER[last],
            is_name,
            (first >= ord("0")) & (first <= ord("9")),
        ],
        [words.hashes, _CAPITALS, _NAME, _DIGIT],
        _LOWER,
    )
    is_common = is_kept & ~(is_small | is_name | opens)
    turns = is_common.cumsum() - is_common
    weights = SUBJECT_DECAY ** (turns - turns[words.ranges[owners, 0]]).astype(np.float32)
    weights *= np.select([is_common, is_name & is_kept & ~is_small], [1, NAME_WEIGHT])
    is_new = opens | (shapes != np.roll(shapes, 1))
    outlines = _list_runs(shapes[is_new], owners[is_new], len(texts))
    return Forms(pool_weighted(lookup, weights), outlines)


def _list_runs(shapes: np.ndarray, owners: np.ndarray, text_count: int) -> Terms:
    before = np.where(np.diff(owners, prepend=-1) == 0, np.roll(shapes, 1), _EDGE)
    after = np.where(np.diff(owners, append=-1) == 0, np.roll(shapes, -1), _EDGE)
    pairs = before * _MIXERS[0] + shapes * _MIXERS[1]
    order = np.argsort(owners, kind="stable")
    keys = np.column_stack([pairs, pairs + after * _MIXERS[2]])[order].ravel()
    counts = np.bincount(owners, minlength=text_count)
    values = OUTLINE_VALUE * np.minimum(1, USUAL_LENGTH / counts[owners[order]]).repeat(2)
    bounds = 2 * np.append(0, counts.cumsum())
    return Terms(bounds, keys, values.astype(np.float32), np.full(len(keys), -1, np.int32))
