"""The features of Glazkova (2020), read from the tokens and annotations of a pair's two sides.

Without LEMMA, lower-cased forms stand in for lemmas. Without POS there are no nouns or verbs, and
without ENT_IOB no places, persons, money or dates, so those features are 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span
from spacy.util import registry

from ..docs import FeatureFunction, Pairs

_ENTITY_LABELS = {
    "places": ("LOC", "GPE"),
    "persons": ("PER", "PERSON"),
    "money": ("MONEY",),
    "dates": ("DATE",),
}
_TAGS = {"nouns": ("NOUN", "PROPN"), "verbs": ("VERB",)}
_KINDS = (*_ENTITY_LABELS, "abbreviations", "numbers")
_WORD_GROUPS = ("all words", *_TAGS)

BINARY_NAMES = tuple(
    f"{relation} {kind}" for kind in _KINDS for relation in ("same", "different", "one-sided")
)
QUANTITY_NAMES = (
    "shared forms",
    "shared lemmas",
    "length difference",
    *(f"distance of {group}" for group in _WORD_GROUPS),
)


class Side(NamedTuple):
    mentions: dict[str, set[str]]
    forms: list[str]
    lemmas: list[str]
    word_groups: list[str]


class PaperFeatures:
    """One column for each of BINARY_NAMES, then one for each of QUANTITY_NAMES."""

    needs_docs = True

    def __call__(self, pairs: Pairs) -> np.ndarray:
        sides = [_read_side(span, pairs.annotations) for spans in pairs.spans for span in spans]
        counted = list(map(_compare_sides, sides[::2], sides[1::2]))
        sums = pairs.table.encode([text for side in sides for text in side.word_groups])
        sums = sums.reshape(len(pairs), 2, len(_WORD_GROUPS), -1)
        # For sums of length 1 this is the cosine distance; between two empty ones it is 0.
        distances = np.square(sums[:, 0] - sums[:, 1]).sum(axis=-1) / 2
        return np.hstack([counted, distances], dtype=np.float32)


@registry.misc("spacy-textsim.PaperFeatures.v1")
def create_paper_features() -> FeatureFunction:
    return PaperFeatures()


def _read_side(span: Span, annotations: Sequence[str]) -> Side:
    words = [token for token in span if not (token.is_punct or token.is_space)]
    lemmas = {
        word.i: word.lemma_.lower() if "LEMMA" in annotations else word.lower_ for word in words
    }
    entities = span.ents if "ENT_IOB" in annotations else []
    mentions = {
        kind: {
            " ".join(lemmas[at] for at in range(entity.start, entity.end) if at in lemmas)
            for entity in entities
            if entity.label_ in labels
        }
        for kind, labels in _ENTITY_LABELS.items()
    }
    mentions["abbreviations"] = {word.text for word in words if word.is_upper and len(word) > 1}
    mentions["numbers"] = {lemmas[word.i] for word in words if word.like_num}
    tagged = words if "POS" in annotations else []
    groups = [words, *([word for word in tagged if word.pos_ in tags] for tags in _TAGS.values())]
    texts = [" ".join(word.text for word in group) for group in groups]
    return Side(mentions, [word.lower_ for word in words], list(lemmas.values()), texts)


def _compare_sides(first: Side, second: Side) -> list[float]:
    values: list[float] = []
    for kind in _KINDS:
        one, other = first.mentions[kind], second.mentions[kind]
        values += [
            bool(one & other),
            bool(one and other) and one != other,
            bool(one) != bool(other),
        ]
    return [
        *values,
        _measure_overlap(set(first.forms), set(second.forms)),
        _measure_overlap(set(first.lemmas), set(second.lemmas)),
        abs(len(first.forms) - len(second.forms)),
    ]


def _measure_overlap(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / max(len(one) + len(other), 1)
