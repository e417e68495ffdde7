"""How common each word of a language is, by wordfreq's short lists."""

from array import array
from bisect import bisect_left
from functools import cache

import numpy as np

# What a word that a list lacks is taken to have. The lists end at 1e-6.
UNLISTED_SHARE = 3e-7
_WORDFREQ_NAMES = {"bs": "sh", "hr": "sh", "sr": "sh", "no": "nb", "tl": "fil"}


class Shares:
    """A list without its strings. One file may call for every list, which as dicts take 200 MB."""

    def __init__(self, listed: dict[str, float]) -> None:
        hashes = np.fromiter(map(hash, listed), np.int64)
        order = hashes.argsort()
        self._hashes = array("q", hashes[order].tobytes())
        self._shares = array("d", np.fromiter(listed.values(), float)[order].tobytes())

    def __len__(self) -> int:
        return len(self._hashes)

    def get(self, word: str) -> float:
        at = bisect_left(self._hashes, hash(word))
        return self._shares[at] if hash(word) in self._hashes[at : at + 1] else UNLISTED_SHARE


def get_wordfreq_name(lang: str) -> str:
    return _WORDFREQ_NAMES.get(lang, lang)


def read_shares(lang: str) -> dict[str, float]:
    """The commonest word comes first. There is none for a language without a list."""
    import wordfreq

    # `get_frequency_dict` would keep every list that it has read.
    path = wordfreq.available_languages("small").get(get_wordfreq_name(lang))
    shares: dict[str, float] = {}
    for rarity, words in enumerate(wordfreq.read_cBpack(path) if path else ()):
        shares |= dict.fromkeys(words, wordfreq.cB_to_freq(-rarity))
    return shares


@cache
def load_shares(lang: str) -> Shares:
    return Shares(read_shares(lang))
