"""Reading a misspelt word as the common word that is one edit away."""

from collections.abc import Mapping
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from ...compiled import helper, kernel
from ...errors import TextsimError
from ...tables.characters import to_codes
from ...tables.frequencies import load_wordfreq
from ...tables.hashing import MISSING, SEED, build_map, extend_hash, get_value, hash_strings
from ...tables.splitter import Splitter

MIN_LENGTH, MAX_LENGTH = 3, 24
MIN_FREQUENCY = 1e-6
# A rare word that is spelled right is seldom this much rarer than a word one edit away.
MIN_RATIO = 100
CACHED_WORDS = 1 << 15
_MAX_LETTERS = 48
# Any one wrong or extra letter is less likely than a letter dropped or two swapped.
_WRONG_LETTER_COST = 10
_NONE = 0

_SPELLERS: WeakKeyDictionary[Splitter, dict[str, "Speller"]] = WeakKeyDictionary()


@cache
def load_frequencies(lang: str) -> Mapping[str, float]:
    """wordfreq's list, or an empty one for a language that it lacks."""
    try:
        return load_wordfreq(lang)
    except TextsimError:
        return {}


def get_speller(splitter: Splitter, lang: str) -> "Speller":
    spellers = _SPELLERS.setdefault(splitter, {})
    if lang not in spellers:
        spellers[lang] = Speller(splitter, lang)
    return spellers[lang]


class Speller:
    def __init__(self, splitter: Splitter, lang: str) -> None:
        self.frequencies = load_frequencies(lang)
        self.tokenizer = splitter.tokenizer
        common = [word for word, share in self.frequencies.items() if share >= MIN_FREQUENCY]
        common = sorted(filter(is_spelled, common), key=self.frequencies.__getitem__, reverse=True)
        self.words = common
        self.ranks = build_map(hash_strings(common), np.arange(len(common)))
        letters, counts = np.unique(to_codes("".join(common)), return_counts=True)
        self.letters = letters[np.argsort(-counts, kind="stable")[:_MAX_LETTERS]]
        self.correct = lru_cache(CACHED_WORDS)(self._correct)

    def _correct(self, word: str) -> str:
        """The word as it is, if the table holds it whole or nothing likelier is near."""
        form = word.lower()
        share = self.frequencies.get(form, 0)
        if share >= MIN_FREQUENCY or not is_spelled(form) or word.isupper():
            return word
        if self.tokenizer.token_to_id(form) is not None:
            return word
        rank = _find_likeliest_edit(to_codes(form), self.letters, self.ranks)
        if rank == MISSING or self.frequencies[self.words[rank]] < MIN_RATIO * share:
            return word
        return self.words[rank].capitalize() if word[0].isupper() else self.words[rank]


def is_spelled(word: str) -> bool:
    """Whether it is a word of an alphabet with capitals: one Chinese character is no typo."""
    return MIN_LENGTH <= len(word) <= MAX_LENGTH and word.isalpha() and word.islower()


@helper
def _rank_edit(
    state: np.uint64, first: int, second: int, codes: np.ndarray, rest: int, ranks: np.ndarray
) -> int:
    """The rank of: the prefix hashed in `state`, up to two letters, and `codes[rest:]`."""
    if first != _NONE:
        state = extend_hash(state, first)
    if second != _NONE:
        state = extend_hash(state, second)
    for at in range(rest, len(codes)):
        state = extend_hash(state, codes[at])
    rank = get_value(ranks, state)
    return len(ranks) if rank == MISSING else rank


@kernel
def _find_likeliest_edit(codes: np.ndarray, letters: np.ndarray, ranks: np.ndarray) -> int:
    """The rank of the word that was likeliest meant. By Zipf's law, rank is one over frequency."""
    slipped = mistyped = len(ranks)
    prefix = SEED
    for at in range(len(codes) + 1):
        for letter in letters:
            slipped = min(slipped, _rank_edit(prefix, letter, _NONE, codes, at, ranks))
            mistyped = min(mistyped, _rank_edit(prefix, letter, _NONE, codes, at + 1, ranks))
        if at + 1 < len(codes):
            swapped = _rank_edit(prefix, codes[at + 1], codes[at], codes, at + 2, ranks)
            slipped = min(slipped, swapped)
        if at < len(codes):
            mistyped = min(mistyped, _rank_edit(prefix, _NONE, _NONE, codes, at + 1, ranks))
            prefix = extend_hash(prefix, codes[at])
    if slipped < min(len(ranks), _WRONG_LETTER_COST * (mistyped + 1)):
        return slipped
    return MISSING if mistyped == len(ranks) else mistyped
