"""The words and phrases of a table that may serve as expansions."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..core.texts import number_distinct
from ..tables.characters import HAN
from ..tables.frequencies import load_wordfreq_if_any
from ..tables.table import Table
from ..tables.tokenizer import CONTINUATION, SPACE_MARK
from ..tables.weighted import normalize
from ..tables.word_vectors import PHRASE_JOINER, is_phrase_key
from ..text.words import find_lemma
from .nearest import Clusters, build_clusters

HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
# Commoner words are grammar, and rarer entries of a subword table are mostly starts of words.
MAX_FREQUENCY, MIN_FREQUENCY = 1e-3, 1e-6
MIN_LETTERS = 3
WORDS_PER_PHRASE = 4
_INFLECTED = re.compile(r"(\w{3,})(ing|ed|(?<!s)s)")


class Candidates(NamedTuple):
    words: np.ndarray  # strings
    families: np.ndarray  # (words,): equal for the forms of one word
    family_of_lemma: dict[str, int]
    clusters: Clusters


_BUILT: WeakKeyDictionary[Table, dict[tuple, Candidates]] = WeakKeyDictionary()


def get_candidates(
    table: Table, lang: str, size: int, exact: bool, raw_wordfreq: bool
) -> Candidates:
    """Built once for as long as the table lives."""
    built, key = _BUILT.setdefault(table, {}), (lang, size, exact, raw_wordfreq)
    if key not in built:
        built[key] = _build(table, *key)
    return built[key]


def name_family(term: str, lang: str) -> str:
    words = term.split()
    return " ".join([_find_english_stem(w) if lang == "en" else find_lemma(w, lang) for w in words])


def _find_english_stem(word: str) -> str:
    """The dictionary keeps "buying" and "advanced" as words of their own, and lacks "ipads"."""
    lemma, shares = find_lemma(word, "en"), load_wordfreq_if_any("en")
    if lemma != word and shares.get(lemma, 0) < MIN_FREQUENCY:
        lemma = word  # An old spelling, such as "cancell".
    if not lemma.endswith(("ing", "ed", "s")) or not (match := _INFLECTED.fullmatch(lemma)):
        return lemma
    stem = match[1]
    stems = [stem]
    if match[2] != "s":
        stems += [f"{stem}e", stem[:-1] if stem[-1] == stem[-2] else stem]
    best = max(stems, key=lambda form: shares.get(form, 0))
    return best if 5 * shares.get(best, 0) > shares.get(lemma, 0) else lemma


def _build(table: Table, lang: str, size: int, exact: bool, raw_wordfreq: bool) -> Candidates:
    vocabulary = table.splitter.tokenizer.get_vocab()
    entries = sorted(vocabulary, key=vocabulary.__getitem__)
    phrases = list(filter(is_phrase_key, entries))[: size // WORDS_PER_PHRASE]
    words = _list_words(entries, load_wordfreq_if_any(lang, raw_wordfreq))[: size - len(phrases)]
    rows = table.rows[[vocabulary[phrase] for phrase in phrases]].astype(np.float32)
    vectors = np.vstack([table.encode(words), normalize(rows)])
    known = vectors.any(axis=1)
    terms = np.array(words + [key.replace(PHRASE_JOINER, " ") for key in phrases], object)[known]
    numbers, families = number_distinct(name_family(term, lang) for term in terms)
    return Candidates(terms, families, numbers, build_clusters(vectors[known], exact))


def _list_words(entries: list[str], frequencies: Mapping[str, float]) -> list[str]:
    """Commonest first. Every entry of a word table is a word; one of a subword table may not be."""
    has_pieces = any(entry.startswith((CONTINUATION, SPACE_MARK)) for entry in entries)
    forms = dict.fromkeys(entry.removeprefix(SPACE_MARK) for entry in entries if entry[0] != "#")
    words = [form for form in forms if form.isalpha() and len(form) >= MIN_LETTERS]
    # The splitter reads Chinese by the character, so its words come from the frequency list.
    words += [w for w in frequencies if HAN_RUN.fullmatch(w) and all(map(forms.__contains__, w))]
    if has_pieces and 2 * sum(map(str.isascii, words)) < len(words):
        words = [word for word in words if not word.isascii()]  # They are mostly translations.
    least = MIN_FREQUENCY if has_pieces and frequencies else 0
    words = [w for w in dict.fromkeys(words) if least <= frequencies.get(w, 0) <= MAX_FREQUENCY]
    return sorted(words, key=lambda word: -frequencies.get(word, 0))
