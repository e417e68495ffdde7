"""Hashed words, pairs of words and character n-grams."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.compiled import helper, kernel
from ...tables.characters import tabulate_lower_case
from ...tables.hashes import MISSING, extend_hash, get_value, make_map, set_value
from ...tables.splitter import Words, join_codes

WORD_VALUE, PAIR_VALUE, CHARACTERS_VALUE = 0.4, 0.5, 0.17
LONGEST = 4
MAX_SPELLED_LENGTH = 30

_EDGE = np.uint64(0x510E527FADE682D1)
_CHARACTERS_SEED = np.uint64(0x1F83D9ABFB41BD6B)
# Latin, Greek, Cyrillic and Armenian letters in lower case.
_LOWER = tabulate_lower_case(0x590)


class Terms(NamedTuple):
    """Each text's distinct words and pairs of words."""

    bounds: np.ndarray  # (texts + 1,)
    keys: np.ndarray
    values: np.ndarray  # one over the root of the text's distinct words, times the kind's value
    words: np.ndarray  # a word's position in its `Words`, or -1 for a pair

    def join(self, others: "Terms") -> "Terms":
        """Each text's own terms, and then its others."""
        places = np.repeat(self.bounds[1:], np.diff(others.bounds))
        joined = (
            np.insert(own, places, new) for own, new in zip(self[1:], others[1:], strict=True)
        )
        return Terms(self.bounds + others.bounds, *joined)


def list_terms(words: Words, is_kept: np.ndarray) -> Terms:
    return Terms(*_list_terms(words.ranges, words.hashes, is_kept))


def hash_character_ngrams(
    texts: Sequence[str], words: Words, terms: Terms, chosen: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For the chosen terms, which are words: where each one's n-grams start, and their keys."""
    codes, starts = join_codes(texts)
    owners = np.searchsorted(terms.bounds, chosen, "right") - 1
    return _hash_ngrams(codes, starts[owners, None] + words.offsets[terms.words[chosen]], _LOWER)


@helper
def _is_new(seen: np.ndarray, key: np.uint64) -> bool:
    is_new = get_value(seen, key) == MISSING
    set_value(seen, key, 0)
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
        first, stop = ranges[text, 0], ranges[text, 1]
        seen, previous, distinct = make_map(2 * (stop - first) + 1), _EDGE, 0
        for word in range(first, stop + 1):
            if word < stop and not is_kept[word]:
                continue
            key = hashes[word] if word < stop else _EDGE
            if word < stop and _is_new(seen, key):
                keys[count], values[count], positions[count] = key, WORD_VALUE, word
                count, distinct = count + 1, distinct + 1
            pair, previous = extend_hash(previous, key), key
            if distinct and _is_new(seen, pair):
                keys[count], values[count], positions[count] = pair, PAIR_VALUE, -1
                count += 1
        for term in range(bounds[text], count):
            values[term] /= np.sqrt(np.float32(distinct))
        bounds[text + 1] = count
    return bounds, keys[:count], values[:count], positions[:count]


@kernel
def _hash_ngrams(
    codes: np.ndarray, spans: np.ndarray, lower: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    lengths = np.minimum(spans[:, 1] - spans[:, 0], MAX_SPELLED_LENGTH) + 2
    keys = np.empty(lengths.sum() * (LONGEST - 1), np.uint64)
    starts, count = np.zeros(len(spans) + 1, np.int64), 0
    letters = np.zeros(MAX_SPELLED_LENGTH + 2, np.uint32)  # 0 stands for the word's edges.
    for word, length in enumerate(lengths):
        for position in range(1, length - 1):
            code = codes[spans[word, 0] + position - 1]
            letters[position] = lower[code] if code < len(lower) else code
        letters[length - 1] = 0
        for start in range(length):
            key = extend_hash(_CHARACTERS_SEED, letters[start])
            for position in range(start + 1, min(start + LONGEST, length)):
                key = extend_hash(key, letters[position])
                keys[count], count = key, count + 1
        starts[word + 1] = count
    return starts, keys[:count]
