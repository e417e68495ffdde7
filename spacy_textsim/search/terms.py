"""The terms by which a text is found: its words, their runs of letters, and the runs of codes."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core.compiled import helper, kernel
from ..pairs.alignment.phrases import is_digit
from ..pairs.likely.spelling import CHUNK, NOTHING, RUN_SEED, read_letters
from ..tables.hashes import SEED, extend_hash

_CODE_SEED = np.uint64(0xA54FF53A5F1D36F1)
_LONGEST_RUN = 5
# These count as little as "2" does: they are one term each, without runs of letters.
_SMALL_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"


class Spelt(NamedTuple):
    """Terms of some queries, each with its query's position and a weight."""

    terms: np.ndarray
    queries: np.ndarray
    weights: np.ndarray


def list_terms(texts: Sequence[str]) -> np.ndarray:
    """Sorted and distinct. The upper half of each is a term's hash, the lower its text's position.

    The hash is odd for a term with a digit.
    """
    entries = _list_terms(*read_letters(texts, with_links=True), _hash_small_numbers())
    entries.sort()
    return entries[mark_firsts(entries)]


def hash_words(words: Sequence[str], has_digit: bool = False) -> np.ndarray:
    letters = read_letters(words)
    return hash_letters(letters.codes, letters.bounds) | np.uint32(has_digit)


@cache
def _hash_small_numbers() -> np.ndarray:
    return hash_words(_SMALL_NUMBERS.split())


def split_entries(entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hashes, and the positions."""
    return (entries >> np.uint64(32)).astype(np.uint32), entries.astype(np.uint32)


def mark_firsts(ordered: np.ndarray) -> np.ndarray:
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return is_first


@helper
def _to_term(key: np.uint64, has_digit: bool) -> np.uint64:
    return (key >> np.uint64(33) << np.uint64(1)) | np.uint64(has_digit)


@helper
def _put(entries: np.ndarray, count: int, key: np.uint64, has_digit: bool, text: int) -> int:
    entries[count] = _to_term(key, has_digit) << np.uint64(32) | np.uint64(text)
    return count + 1


@kernel
def hash_letters(letters: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    terms = np.empty(len(bounds) - 1, np.uint32)
    for word in range(len(terms)):
        key = SEED
        for letter in letters[bounds[word] : bounds[word + 1]]:
            key = extend_hash(key, letter)
        terms[word] = _to_term(key, False)
    return terms


@kernel
def _list_terms(
    letters: np.ndarray, starts: np.ndarray, bounds: np.ndarray, numbers: np.ndarray
) -> np.ndarray:
    entries, count = np.empty(5 * len(letters), np.uint64), 0
    for text in range(len(bounds) - 1):
        first, stop = bounds[text], bounds[text + 1]
        word, chunk, start, opening, is_code = SEED, SEED, first, count, False
        for at in range(first, stop):
            # A word also ends where digits meet letters, so "ord10417" has those of "ORD 10417".
            ending = starts[at + 1] if at + 1 < stop else CHUNK
            ends_word = ending != NOTHING or is_digit(letters[at + 1]) != is_digit(letters[at])
            word, chunk = extend_hash(word, letters[at]), extend_hash(chunk, letters[at])
            is_code = is_code or is_digit(letters[at])
            if not is_digit(letters[at]):
                key = extend_hash(RUN_SEED, letters[at - 1] if at > start else 0)
                key = extend_hash(key, letters[at])
                key = extend_hash(key, 0 if ends_word else letters[at + 1])
                count = _put(entries, count, key, False, text)
            if ends_word:
                for number in numbers:
                    count = opening if number == _to_term(word, False) else count
                count = _put(entries, count, word, is_digit(letters[at]), text)
            if ending == CHUNK and chunk != word:
                count = _put(entries, count, chunk, is_code, text)
            if ending == CHUNK:
                chunk, is_code = SEED, False
            # Runs that are mostly digits reach across spaces and hyphens.
            key, digits = _CODE_SEED, 0
            for length in range(1, min(_LONGEST_RUN, stop - at) + 1):
                key = extend_hash(key, letters[at + length - 1])
                digits += is_digit(letters[at + length - 1])
                if (length == 3 or length == _LONGEST_RUN) and 2 * digits > length:
                    count = _put(entries, count, key, True, text)
            if ends_word:
                word, start, opening = SEED, at + 1, count
    return entries[:count]
