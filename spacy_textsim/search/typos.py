"""Reading a misspelt word of a query as the word of the index that it was meant for."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from string import ascii_lowercase

import numpy as np

from ..pairs.likely.spelling import read_letters
from ..tables.table import Table
from .postings import Postings
from .terms import hash_letters, hash_words

# A shorter word is one slip away from too many others.
_WORD = re.compile(r"\b[^\W\d_]{4,24}\b")


def mend_typos(queries: list[str], postings: Sequence[Postings], table: Table | None) -> list[str]:
    """Only a word that neither the table nor the index has is taken for a typo."""
    if table is None:
        return queries
    find = table.splitter.tokenizer.token_to_id
    words = {word.lower() for query in queries for word in _WORD.findall(query)}
    if not (unknown := [word for word in words if find(word) is None]):
        return queries
    is_absent = np.isinf(_rate(hash_words(unknown), postings))
    if not (mended := {word: _mend(word, postings) for word in compress(unknown, is_absent)}):
        return queries
    return [_WORD.sub(lambda at: mended.get(at[0].lower()) or at[0], query) for query in queries]


def _mend(word: str, postings: Sequence[Postings]) -> str | None:
    """The commonest of the index's words that are one slip away."""
    signs = word + (ascii_lowercase if word.isascii() else word)
    letters = read_letters([signs]).codes
    if len(letters) != len(signs):
        return None
    places, bounds = _list_slips(len(word), len(signs))
    rarities = _rate(hash_letters(letters[places], bounds), postings)
    if rarities[best := rarities.argmin()] == np.inf:
        return None
    return "".join(signs[at] for at in places[bounds[best] : bounds[best + 1]])


def _rate(terms: np.ndarray, postings: Sequence[Postings]) -> np.ndarray:
    """Each term's rarity, which is infinite for one that no text has."""
    rarities = np.full(len(terms), np.inf)
    for one in postings:
        places = one.find(terms)
        rarities[places >= 0] = one.weights[places[places >= 0]]
    return rarities


@lru_cache(64)
def _list_slips(length: int, sign_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Two letters swapped, or one added, dropped or changed, as places in a word and an alphabet.

    The likelier slips come first.
    """
    word, letters = list(range(length)), range(length, sign_count)
    cuts = [(word[:at], word[at:]) for at in range(length + 1)]
    slips = [
        *([*left, right[1], right[0], *right[2:]] for left, right in cuts[:-2]),
        *([*left, letter, *right] for left, right in cuts for letter in letters),
        *(left + right[1:] for left, right in cuts[:-1]),
        *([*left, letter, *right[1:]] for left, right in cuts[1:-1] for letter in letters),
    ]
    return np.concatenate(slips), np.cumsum([0, *map(len, slips)])
