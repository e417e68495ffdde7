from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...core.errors import TextsimError
from ...tables.characters import ALONE, CODE_MASK, KIND_SHIFT
from ...tables.hashes import build_map, hash_strings
from ...tables.splitter import join_codes
from ...tables.table import Table
from ...text.lexicon import Lexicon, index_spellings, load_lexicon
from .phrases import CONTINUES, JOINS, STARTS, find_phrases
from .relations import index_groups
from .rewriter import DATE, NEGATION, Rewriter
from .terms import FINAL, PAUSING, SILENT, TERM, build_terms

MAX_CHARACTERS = 1_000_000

PUNCTUATION = {
    SILENT: "'\"`-_*/\\#“”‘„«»‐‑•·",
    PAUSING: ",;:()[]{}–—…，、；：（）",
    FINAL: ".!?。！？",
}


class TermBatch(NamedTuple):
    """The terms of some texts, and all that the kernels need to compare them."""

    terms: np.ndarray
    bounds: np.ndarray
    letters: np.ndarray
    ids: np.ndarray
    rows: np.ndarray
    weights: np.ndarray
    group_starts: np.ndarray  # maps a stem to the first of its rows in `groups`
    groups: np.ndarray  # (stem, group of related words), sorted


def _map_words(values: Mapping[int, Iterable[str]]) -> np.ndarray:
    """A word listed twice gets the later value."""
    flat = {word: value for value, words in values.items() for word in words}
    return build_map(hash_strings(list(flat)), np.array(list(flat.values()), np.int64))


class TermReader:
    """Turns strings into terms, on the words of the table's splitter."""

    def __init__(self, lexicon: Lexicon, table: Table) -> None:
        if table.splitter.characters is None:
            raise TextsimError(
                "The scorer needs a table of words or of BERT-style word pieces. Make one with "
                "`textsim distill`."
            )
        self.lexicon, self.table = lexicon, table
        self._characters = table.splitter.characters.entries
        self._rewriter = Rewriter(lexicon)
        starters = [*lexicon.numbers, *lexicon.multipliers, *lexicon.replacements]
        self._roles = _map_words(
            {
                JOINS: [*lexicon.glue.split(), *"*/-"],
                CONTINUES: [*index_spellings(lexicon.units), "am", "pm"],
                STARTS: [*starters, *index_spellings(lexicon.months + lexicon.currencies)],
            }
        )
        self._kinds = _map_words(
            {**PUNCTUATION, DATE: lexicon.days.split(), NEGATION: lexicon.negations.split()}
        )
        self._affixes = tuple(
            _map_words({0: affixes.split()})
            for affixes in (lexicon.negating_prefixes, lexicon.endings)
        )
        self._groups = index_groups(lexicon, lambda lines: self._read_terms(lines)[:2])

    def __reduce__(self) -> tuple[type, tuple[Lexicon, Table]]:
        return TermReader, (self.lexicon, self.table)

    def read(self, texts: Sequence[str]) -> TermBatch:
        longest = max(map(len, texts), default=0)
        if longest > MAX_CHARACTERS:
            raise TextsimError(
                f"A text has {longest:,} characters, and the scorer reads up to "
                f"{MAX_CHARACTERS:,}. Compare it in parts."
            )
        return TermBatch._make(self._read_terms(texts) + self._groups)

    def _read_terms(self, texts: Sequence[str]) -> tuple[np.ndarray, ...]:
        words = self.table.splitter.split(texts)
        codes, bounds = join_codes(texts)
        entries = self._characters[codes]
        letters = np.where(entries >> KIND_SHIFT >= ALONE, entries & CODE_MASK, codes)
        phrases = find_phrases(letters, bounds, *words[:3], self._roles)
        folded = letters.tobytes().decode("utf-32-le", "surrogatepass")
        sources: dict[str, int] = {}
        rewrites = [
            (
                offset + start,
                offset + end,
                sources.setdefault(text, len(texts) + len(sources)),
                kind,
            )
            for offset, stop in phrases.tolist()
            for start, end, text, kind in self._rewriter(folded[offset:stop])
        ]
        extra_letters, extra_bounds = join_codes(list(sources))
        letters = np.concatenate([letters, extra_letters])
        words, rows, weights = self.table.look_up([*texts, *sources])
        terms = np.empty(len(words.hashes) + len(rewrites), TERM)
        term_bounds = np.empty(len(texts) + 1, np.int64)
        build_terms(
            codes,
            letters,
            np.concatenate([bounds, bounds[-1] + extra_bounds[1:]]),
            tuple(words),
            np.array(rewrites, np.int64).reshape(-1, 4),
            self._kinds,
            self._affixes,
            terms,
            term_bounds,
        )
        return terms[: term_bounds[-1]], term_bounds, letters, words.ids, rows, weights


@lru_cache(4)
def load_reader(lang: str, table: Table) -> TermReader:
    return TermReader(load_lexicon(lang), table)
