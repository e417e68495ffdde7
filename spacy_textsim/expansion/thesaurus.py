"""From a unit's text to its nearest words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..tables.table import Table
from .candidates import HAN_RUN, MIN_LETTERS, get_candidates, name_family
from .nearest import find_nearest
from .packed import SEPARATOR, WEIGHT, Packed
from .speller import get_speller

CACHED_UNITS = 1 << 15
MAX_CACHED_LENGTH = 100
DEFAULT_FLOOR = 0.3
# The a of a / (a + p(w)), at the low end of SIF's range, which tells common nouns from rare ones.
SMOOTHING = 1e-4
_WORD = re.compile(r"[^\W_]+")
_LONGEST_CHINESE_WORD = 4
_LONGEST_PIECE = 7


class Entry(NamedTuple):
    weight: float  # The SIF weight of the unit's rarest word; 0 if the table knows none.
    expansion: Packed


class Settings(NamedTuple):
    lang: str
    k: int
    min_similarity: float | None
    vocabulary_size: int
    exact: bool
    correct_spelling: bool
    raw_wordfreq: bool = False


class Thesaurus:
    """An entry depends on the unit's text alone, so the cache changes no result."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.settings = table, settings
        lang, raw = settings.lang, settings.raw_wordfreq
        self.candidates = get_candidates(table, lang, settings.vocabulary_size, settings.exact, raw)
        self.speller = get_speller(table.splitter, lang, raw)
        self.k = max(1, min(settings.k, len(self.candidates.words)))
        has_choice = len(self.candidates.words) > settings.k + 1
        floor = settings.min_similarity
        self.floor = floor if floor is not None else DEFAULT_FLOOR if has_choice else -2.0
        self.cache: dict[str, Entry] = {}

    def look_up(self, texts: Sequence[str]) -> list[Entry]:
        # A full cache is replaced and never emptied, as another thread may be reading it.
        if len(self.cache) >= CACHED_UNITS:
            self.cache = {}
        cache = self.cache
        new = [text for text in dict.fromkeys(texts) if text not in cache]
        found = dict(zip(new, self._search(new), strict=True)) if new else {}
        kept = [text for text in new[:CACHED_UNITS] if len(text) <= MAX_CACHED_LENGTH]
        cache.update((text, found[text]) for text in kept)
        return [found.get(text) or cache[text] for text in texts]

    def _search(self, texts: list[str]) -> list[Entry]:
        readings, barred, weights = zip(*map(self._read, texts), strict=True)
        vectors, candidates = self.table.encode(readings), self.candidates
        found, cosines, counts = find_nearest(
            candidates.clusters, vectors, candidates.families, barred, self.k, self.floor
        )
        cosines = cosines.clip(0, 1).astype(WEIGHT)
        words = candidates.words[found].tolist() if counts.any() else [[]] * len(texts)
        return [
            Entry(weight if known else 0.0, (SEPARATOR.join(terms[:count]), row[:count].tobytes()))
            for weight, known, terms, row, count in zip(
                weights, np.abs(vectors).max(axis=1), words, cosines, counts.tolist(), strict=True
            )
        ]

    def _read(self, text: str) -> tuple[str, list[int], float]:
        """The text as it is searched for, the families of its own words, and its weight."""
        lang, shares = self.settings.lang, self.speller.frequencies
        lemmas = [name_family(word, lang) for word in self._list_words(text)]
        numbers = self.candidates.family_of_lemma
        own = [numbers[name] for name in (*lemmas, " ".join(lemmas)) if name in numbers]
        text = _WORD.sub(lambda match: self._read_word(match[0]), text)
        words = list(filter(str.isalpha, self._list_words(text)))
        # A word that the table holds in pieces is near its first: "carbonara" is near "carbon".
        cut = [word for word in words if self.speller.tokenizer.token_to_id(word) is None]
        starts = [
            word[:end] for word in cut for end in range(MIN_LETTERS, len(word[:_LONGEST_PIECE]))
        ]
        names = [name_family(start, lang) for start in starts if start in shares]
        own += [numbers[name] for name in names if name in numbers]
        least = min([shares.get(word, 0) for word in words], default=1)
        return text, own, SMOOTHING / (SMOOTHING + least)

    def _read_word(self, word: str) -> str:
        """An unknown name is left out: its pieces put "Kubernetes" near "kurds"."""
        if word.islower():
            return self.speller.correct(word) if self.settings.correct_spelling else word
        if word == word.lower() or HAN_RUN.search(word):
            return word
        forms = word.lower(), self.table.splitter.normalize(word).lower()
        return "" if all(map(self.speller.is_unknown, forms)) else word

    def _list_words(self, text: str) -> list[str]:
        if text.isascii():
            return _WORD.findall(text.lower())
        chinese = [word for word in _list_stretches(text) if word in self.speller.frequencies]
        return chinese or _WORD.findall(self.table.splitter.normalize(text))


def _list_stretches(text: str) -> list[str]:
    """Every run of Chinese characters that could be a word."""
    return [
        run[start : start + length]
        for run in HAN_RUN.findall(text)
        for length in range(2, _LONGEST_CHINESE_WORD + 1)
        for start in range(len(run) - length + 1)
    ]
