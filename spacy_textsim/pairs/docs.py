"""A pair of texts is one Doc to spaCy's tools, and a `Pairs` batch to our models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

    from ..tables.table import Table

SIGN = "␞"
SEPARATOR = f" {SIGN} "
DEFAULT_LABEL = "PARAPHRASE"
ANNOTATIONS = ("POS", "LEMMA", "ENT_IOB")


@dataclass(frozen=True)
class Pairs:
    """What a pair model reads. The lesser string is first, which makes every model symmetric."""

    texts1: Sequence[str]
    texts2: Sequence[str]
    lang: str
    table: "Table"
    # Filled for models that ask for Docs: the two sides, and the annotations that they may use.
    spans: Sequence[tuple["Span", "Span"]] = ()
    annotations: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.texts1)


# Gives one row of numbers for each pair. One that reads `spans` has `needs_docs = True`.
FeatureFunction = Callable[[Pairs], np.ndarray]


def name_labels(key: str) -> tuple[str, str]:
    """The keys in `doc.cats` for "a paraphrase" and "a strict paraphrase"."""
    return key, f"{key}_STRICT"


def join_pair(text1: str, text2: str) -> str:
    """Join two texts into one, which is how spaCy's own tools take a pair.

    text1, text2: Strings. The joining sign is doubled inside them, so that it stays text.
    RETURNS: The string to pass to `nlp`.
    """
    return text1.replace(SIGN, SIGN * 2) + SEPARATOR + text2.replace(SIGN, SIGN * 2)


def split_pair(text: str) -> tuple[str, str] | None:
    """The two texts, or None for an ordinary text."""
    sides = text.split(SEPARATOR)
    if len(sides) != 2:
        return None
    return sides[0].replace(SIGN * 2, SIGN), sides[1].replace(SIGN * 2, SIGN)


def split_pair_doc(doc: "Doc") -> tuple["Span", "Span"]:
    position = doc.text.index(SEPARATOR) + 1
    sign = doc.char_span(position, position + 1, alignment_mode="expand")
    assert sign is not None
    return doc[: sign.start], doc[sign.end :]
