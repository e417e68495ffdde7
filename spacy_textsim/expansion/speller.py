"""Reading a misspelt word as the common word that is one edit away."""

import random
from collections.abc import Mapping, Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

from ..core.compiled import helper, kernel
from ..tables.characters import to_codes
from ..tables.frequencies import load_wordfreq_if_any
from ..tables.hashes import MISSING, SEED, build_map, extend_hash, get_value, hash_strings
from ..tables.splitter import Splitter

MIN_LENGTH, MAX_LENGTH = 3, 24
MIN_FREQUENCY = 1e-6
# A rare word that is spelled right is seldom this much rarer than a word one edit away.
MIN_RATIO = 100
# A name that opens a sentence can be: "Wix" is a thousandth as common as "win".
MIN_CAPITALISED_RATIO = 3000
CACHED_WORDS = 1 << 15
_MAX_LETTERS = 48
# Any one wrong or extra letter is less likely than a letter dropped or two swapped.
_WRONG_LETTER_COST = 10
_MIN_MISSPELT_LENGTH = 4
_SENTENCE_ENDS = frozenset(".?!\n")
_NONE = 0

_SPELLERS: WeakKeyDictionary[Splitter, dict[tuple, "Speller"]] = WeakKeyDictionary()


def get_speller(splitter: Splitter, lang: str, raw_wordfreq: bool = False) -> "Speller":
    spellers, key = _SPELLERS.setdefault(splitter, {}), (lang, raw_wordfreq)
    if key not in spellers:
        spellers[key] = Speller(splitter, load_wordfreq_if_any(*key))
    return spellers[key]


class Speller:
    def __init__(self, splitter: Splitter, frequencies: Mapping[str, float]) -> None:
        self.frequencies = frequencies
        self.tokenizer = splitter.tokenizer
        common = [word for word, share in self.frequencies.items() if share >= MIN_FREQUENCY]
        common = sorted(filter(_is_spelled, common), key=self.frequencies.__getitem__, reverse=True)
        self.words = common
        self.ranks = build_map(hash_strings(common), np.arange(len(common)))
        letters, counts = np.unique(to_codes("".join(common)), return_counts=True)
        self.letters = letters[np.argsort(-counts, kind="stable")[:_MAX_LETTERS]]
        self.correct = lru_cache(CACHED_WORDS)(self._correct)

    def is_unknown(self, form: str) -> bool:
        """Whether a word in lower case is rare, and the table does not hold it whole."""
        is_rare = self.frequencies.get(form, 0) < MIN_FREQUENCY
        return is_rare and self.tokenizer.token_to_id(form) is None

    def _correct(self, word: str, opens_sentence: bool = False) -> str:
        """The word as it is, if it is known, its capitals make it a name, or nothing is near."""
        form = word.lower()
        is_name = word != form and not (opens_sentence and word.istitle())
        if is_name or not _is_spelled(form) or not self.is_unknown(form):
            return word
        ratio = MIN_RATIO if word == form else MIN_CAPITALISED_RATIO
        rank = _find_likeliest_edit(to_codes(form), self.letters, self.ranks)
        least = ratio * self.frequencies.get(form, 0)
        if rank == MISSING or self.frequencies[self.words[rank]] < least:
            return word
        return self.words[rank].capitalize() if word[0].isupper() else self.words[rank]


def _is_spelled(word: str) -> bool:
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


def respell(docs: Sequence[Doc], speller: Speller, typo_rate: float = 0.0) -> list[Doc]:
    """The Docs, with a bare stand-in of as many tokens for each that has a typo.

    For training, a share of them first get a typo, so that a model meets those that are not mended.
    """
    keys = [doc.to_array(ORTH).tolist() for doc in docs]
    words = {key: docs[0].vocab.strings[key] for key in set().union(*keys)}
    spelled = list(docs)
    for place, doc in enumerate(docs):
        written = [words[key] for key in keys[place]]
        opens = [before in _SENTENCE_ENDS for before in [".", *written]]
        forms = list(map(speller.correct, written, opens))
        if typo_rate and random.random() < typo_rate:
            _misspell_one(forms, opens, speller)
        if forms != written:
            spelled[place] = Doc(doc.vocab, forms, (doc.to_array(SPACY) != 0).tolist())
    return spelled


def _misspell_one(forms: list[str], opens: list[bool], speller: Speller) -> None:
    places = [i for i, f in enumerate(forms) if len(f) >= _MIN_MISSPELT_LENGTH and f.isalpha()]
    if places and len(speller.letters):
        place, letter = random.choice(places), chr(random.choice(speller.letters.tolist()))
        at = random.randrange(len(forms[place]))
        head, rest = forms[place][:at], forms[place][at:]
        edits = [rest[1:], letter + rest, letter + rest[1:], rest[1::-1] + rest[2:]]
        forms[place] = speller.correct(head + random.choice(edits), opens[place])
