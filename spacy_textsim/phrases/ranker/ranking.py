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
from ..keyphrase import Stretches
from ..passages import Passage
from .candidates import FIRST, HEAD, STOP, TEXT, find_candidates
from .choice import choose_phrases
from .evidence import LENGTH, POSITION, RARITY, REPEATS, SIMILARITY, weigh_evidence
from .names import mend_roles
from .negations import join_negations
from .roles import BREAK, NOUN, guess_roles, read_roles
from .spelling import Spelling

# Phrases of several words, and repeated ones, are more often a text's own terms.
LENGTH_WEIGHT = 0.3
REPEATS_WEIGHT = 0.2
VERB_PENALTY = 0.2
# A negation is the point of a complaint, but seldom that of an article.
NEGATION_WEIGHT, LONG_TERMS = 0.3, 80

# A Doc with tags, and what it says.
Tagged = tuple[Doc, Passage]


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
    # Version 0.1.0 had no rules for names and negations, and what it saved answers as it did.
    has_rules: bool = True

    def __post_init__(self) -> None:
        for name, least in {"max_phrases": 1, "max_words": 1, "diversity": 0}.items():
            if not getattr(self, name) >= least:
                raise TextsimError(f"`{name}` is {getattr(self, name)}. Use {least} or more.")

    def rank(
        self,
        table: Table,
        lang: str,
        texts: Sequence[str],
        tagged: Sequence[Tagged | None],
        barred: Stretches,
    ) -> Ranked:
        """`barred` holds each text's stretches that no phrase may touch."""
        texts = list(map(hide_markup, texts))
        lookup = table.look_up(texts)
        terms = split_terms(texts, lookup.words, lang)
        words = Spelling(terms, lang)
        roles = guess_roles(words, lang, self.has_rules)
        _read_tags(terms, roles, tagged)
        is_barred, stops = _mark_barred(terms, barred), np.zeros(len(roles), np.int64)
        if self.has_rules:
            mend_roles(words, roles)
            stops = join_negations(terms, roles, words.classes, is_barred, self.max_words)
        roles[is_barred] = BREAK
        candidates = find_candidates(
            terms, roles, stops, self.max_words, self.verbs, self.has_rules
        )
        evidence = weigh_evidence(terms, lookup, candidates).T.astype(np.float64)
        is_long = np.diff(terms.bounds)[candidates[:, TEXT]] > LONG_TERMS
        merits = (
            evidence[SIMILARITY]
            + self.position * evidence[POSITION]
            + self.rarity * evidence[RARITY]
            + LENGTH_WEIGHT * evidence[LENGTH]
            + REPEATS_WEIGHT * evidence[REPEATS]
            - VERB_PENALTY * (candidates[:, HEAD] != NOUN)
            + NEGATION_WEIGHT * (stops[candidates[:, FIRST]] > 0) * np.where(is_long, -1, 1)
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


def _read_tags(terms: Terms, roles: np.ndarray, tagged: Sequence[Tagged | None]) -> None:
    for text, tags in enumerate(tagged):
        if tags is not None:
            own, (doc, passage) = slice(*terms.bounds[text : text + 2]), tags
            roles[own] = read_roles(doc, passage.locate(terms.spans[own] - terms.text_starts[text]))


def _mark_barred(terms: Terms, barred: Stretches) -> np.ndarray:
    is_barred = np.zeros(len(terms.spans), bool)
    starts, ends = np.ascontiguousarray(terms.spans.T)
    for first, stretches in zip(terms.text_starts.tolist(), barred, strict=False):
        for start, end in stretches:
            is_barred[
                ends.searchsorted(first + start, "right") : starts.searchsorted(first + end)
            ] = 1
    return is_barred
