"""Hashed words, pairs of words and character n-grams."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..compiled import helper, kernel
from ..tables.hashing import extend_hash, get_value, make_map, set_value
from ..tables.splitter import Words, join_codes

WORD_VALUE, PAIR_VALUE, CHARACTERS_VALUE = 0.4, 0.5, 0.17
SHORTEST, LONGEST = 2, 4
MAX_SPELLED_LENGTH = 30

_EDGE = np.uint64(0x510E527FADE682D1)
_CHARACTERS_SEED = np.uint64(0x1F83D9ABFB41BD6B)


class Terms(NamedTuple):
    """Each text's distinct words and pairs of words."""

    bounds: np.ndarray  # (texts + 1,)
    keys: np.ndarray
    values: np.ndarray  # one over the root of the text's distinct words, times the kind's value
    words: np.ndarray  # a word's position in its `Words`, or -1 for a pair


def list_terms(words: Words, is_kept: np.ndarray) -> Terms:
    return Terms(*_list_terms(words.ranges, words.hashes, is_kept))


def hash_character_ngrams(forms: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Where each word's n-grams start, and their keys."""
    return _hash_ngrams(*join_codes([f" {form[:MAX_SPELLED_LENGTH]} " for form in forms]))


@helper
def _is_new(seen: np.ndarray, key: np.uint64, text: int) -> bool:
    is_new = get_value(seen, key) != text
    set_value(seen, key, text)
    return is_new


@kernel
def _list_terms(
    ranges: np.ndarray, hashes: np.ndarray, is_kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    size = 2 * len(hashes) + len(ranges)
    bounds, keys = np.zeros(len(ranges) + 1, np.int64), np.empty(size, np.uint64)
    values, positions = np.empty(size, np.float32), np.empty(size, np.int32)
    count = 0
    for text in range(len(ranges)):
        first, stop = ranges[text]
        seen, previous, distinct = make_map(2 * (stop - first) + 1), _EDGE, 0
        for word in range(first, stop + 1):
            if word < stop and not is_kept[word]:
                continue
            key = hashes[word] if word < stop else _EDGE
            if word < stop and _is_new(seen, key, text):
                keys[count], values[count], positions[count] = key, WORD_VALUE, word
                count, distinct = count + 1, distinct + 1
            pair, previous = extend_hash(previous, key), key
            if distinct and _is_new(seen, pair, text):
                keys[count], values[count], positions[count] = pair, PAIR_VALUE, -1
                count += 1
        for term in range(bounds[text], count):
            values[term] /= np.sqrt(np.float32(distinct))
        bounds[text + 1] = count
    return bounds, keys[:count], values[:count], positions[:count]


@kernel
def _hash_ngrams(codes: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    keys = np.empty(len(codes) * (LONGEST - SHORTEST + 1), np.uint64)
    starts, count = np.zeros(len(bounds), np.int64), 0
    for word in range(len(bounds) - 1):
        for start in range(bounds[word], bounds[word + 1]):
            key = _CHARACTERS_SEED
            for position in range(start, min(start + LONGEST, bounds[word + 1])):
                key = extend_hash(key, codes[position])
                if position - start + 1 >= SHORTEST:
                    keys[count], count = key, count + 1
        starts[word + 1] = count
    return starts, keys[:count]
