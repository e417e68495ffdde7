"""What the words of a text say about it, beyond its vector."""

from collections.abc import Sequence
from string import punctuation
from typing import NamedTuple

import numpy as np

from ..core.compiled import kernel
from ..core.threads import map_in_threads
from ..pairs.alignment.phrases import is_digit
from ..pairs.alignment.reader import PUNCTUATION
from ..pairs.check.scores import hash_skeletons
from ..tables.hashes import MISSING, SEED, build_map, extend_hash, get_value, hash_strings
from ..tables.splitter import join_codes, measure_lengths
from ..tables.table import Table, cut_batches

_MARKS = "".join([punctuation, "’", *PUNCTUATION.values()])


class Wording(NamedTuple):
    """One value for each text. Case, spacing and punctuation do not count."""

    skeletons: np.ndarray  # a hash of its letters and digits, without those of units
    known_words: np.ndarray  # a hash of the words that the table knows, in their order
    unknown_words: np.ndarray  # and of the others
    known_counts: np.ndarray


def read_wording(table: Table, texts: Sequence[str]) -> Wording:
    out = Wording(*np.empty((4, len(texts)), np.uint64))
    marks = build_map(hash_strings(_MARKS), np.zeros(len(_MARKS), np.int64))

    def read_batch(batch: slice) -> None:
        words, _, weights = table.look_up(texts[batch])
        _hash_words(tuple(words), weights, marks, *(column[batch] for column in out[1:]))
        out.skeletons[batch] = hash_skeletons(texts[batch])

    map_in_threads(read_batch, cut_batches(measure_lengths(texts)))
    return out


@kernel
def _hash_words(
    words: tuple[np.ndarray, ...],
    weights: np.ndarray,
    marks: np.ndarray,
    known_hashes: np.ndarray,
    unknown_hashes: np.ndarray,
    known_counts: np.ndarray,
) -> None:
    ranges, _, hashes, piece_bounds, ids = words
    for text in range(len(ranges)):
        known = unknown = SEED
        known_counts[text] = 0
        for word in range(ranges[text, 0], ranges[text, 1]):
            if get_value(marks, hashes[word]) != MISSING:
                continue
            if weights[ids[piece_bounds[word]]] == 0:
                unknown = extend_hash(unknown, hashes[word])
            else:
                known = extend_hash(known, hashes[word])
                known_counts[text] += 1
        known_hashes[text], unknown_hashes[text] = known, unknown


def hash_numbers(texts: Sequence[str]) -> np.ndarray:
    """For each text, a hash of its runs of digits in any order, or 0 if it has none."""
    out = np.zeros(len(texts), np.uint64)
    batches = cut_batches(measure_lengths(texts))
    map_in_threads(lambda batch: _hash_numbers(*join_codes(texts[batch]), out[batch]), batches)
    return out


@kernel
def _hash_numbers(codes: np.ndarray, bounds: np.ndarray, out: np.ndarray) -> None:
    for text in range(len(out)):
        state = SEED
        for position in range(bounds[text], bounds[text + 1]):
            if is_digit(codes[position]):
                state = extend_hash(state, codes[position])
                if position + 1 == bounds[text + 1] or not is_digit(codes[position + 1]):
                    out[text], state = out[text] + extend_hash(state, 0), SEED
