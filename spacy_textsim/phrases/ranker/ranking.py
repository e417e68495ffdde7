from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ...core.errors import TextsimError
from ...tables.chinese import join_ideographs
from ...tables.splitter import Words
from ...tables.table import Table
from ...tables.terms import Terms, find_terms, hide_markup
from .candidates import FIRST, HEAD, STOP, TEXT, find_candidates
from .choice import choose_phrases
from .evidence import LENGTH, POSITION, RARITY, REPEATS, SIMILARITY, weigh_evidence
from .roles import NOUN, guess_roles, read_roles

# Phrases of several words, and repeated ones, are more often a text's own terms.
LENGTH_WEIGHT = 0.3
REPEATS_WEIGHT = 0.2
VERB_PENALTY = 0.2


class Ranked(NamedTuple):
    """The phrases of a batch, text by text and best first."""

    bounds: np.ndarray  # (texts + 1,): each text's first phrase
    offsets: np.ndarray  # (phrases, 2): start and end in the phrase's own text
    scores: np.ndarray


@dataclass(frozen=True)
class Ranking:
    max_phrases: int
    max_words: int
    position: float
    rarity: float
    diversity: float
    verbs: bool

    def __post_init__(self) -> None:
        for name, least in {"max_phrases": 1, "max_words": 1, "diversity": 0}.items():
            if not getattr(self, name) >= least:
                raise TextsimError(f"`{name}` is {getattr(self, name)}. Use {least} or more.")

    def rank(
        self, table: Table, lang: str, texts: Sequence[str], tagged: Sequence[Doc | None]
    ) -> Ranked:
        """`tagged` holds the Doc of each text that has tags."""
        texts = list(map(hide_markup, texts))
        lookup = table.look_up(texts)
        terms = split_terms(texts, lookup.words, lang)
        roles = _find_roles(terms, lang, tagged)
        candidates = find_candidates(terms, roles, self.max_words, self.verbs)
        evidence = weigh_evidence(terms, lookup, candidates).T.astype(np.float64)
        merits = (
            evidence[SIMILARITY]
            + self.position * evidence[POSITION]
            + self.rarity * evidence[RARITY]
            + LENGTH_WEIGHT * evidence[LENGTH]
            + REPEATS_WEIGHT * evidence[REPEATS]
            - VERB_PENALTY * (candidates[:, HEAD] != NOUN)
        )
        rows, scores = choose_phrases(
            terms, lookup, candidates, merits, self.max_phrases, float(self.diversity)
        )
        chosen = candidates[rows]
        spans = np.stack([terms.spans[chosen[:, FIRST], 0], terms.spans[chosen[:, STOP] - 1, 1]], 1)
        bounds = np.searchsorted(chosen[:, TEXT], np.arange(len(texts) + 1))
        return Ranked(bounds, spans - terms.text_starts[chosen[:, TEXT], None], scores)


def split_terms(texts: Sequence[str], words: Words, lang: str) -> Terms:
    terms = find_terms(texts, words)
    return join_ideographs(terms) if lang == "zh" else terms


def _find_roles(terms: Terms, lang: str, tagged: Sequence[Doc | None]) -> np.ndarray:
    roles = guess_roles(terms, lang)
    for text, doc in enumerate(tagged):
        if doc is not None:
            own = slice(*terms.bounds[text : text + 2])
            roles[own] = read_roles(doc, terms.spans[own] - terms.text_starts[text])
    return roles
