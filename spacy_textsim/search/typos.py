"""Reading a misspelt word of a query as the word of the index that it was meant for."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np

from ..tables.table import Table
from .postings import Postings
from .terms import hash_words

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
    mended = {}
    for word, rarity in zip(unknown, _rate(unknown, postings).tolist(), strict=True):
        if rarity == np.inf:
            near = _list_slips(word)
            if (rarities := _rate(near, postings)).min() < np.inf:
                mended[word] = near[rarities.argmin()]
    if not mended:
        return queries
    return [_WORD.sub(lambda at: mended.get(at[0].lower(), at[0]), query) for query in queries]


def _rate(words: list[str], postings: Sequence[Postings]) -> np.ndarray:
    """Each word's rarity, which is infinite for one that no text has."""
    terms, rarities = hash_words(words), np.full(len(words), np.inf)
    for one in postings:
        places = one.find(terms)
        rarities[places >= 0] = one.weights[places[places >= 0]]
    return rarities


def _list_slips(word: str) -> list[str]:
    """With two letters swapped, or one added, dropped or changed. The likelier slips come first."""
    letters = ascii_lowercase if word.isascii() else sorted(set(word))
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return [
        *(left + right[1] + right[0] + right[2:] for left, right in cuts[:-2]),
        *(left + letter + right for left, right in cuts for letter in letters),
        *(left + right[1:] for left, right in cuts[:-1]),
        *(left + letter + right[1:] for left, right in cuts[1:-1] for letter in letters),
    ]
