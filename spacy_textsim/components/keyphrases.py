"""What the tagger and the ranker both give."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

KEY, LABEL = "keyphrases", "KEYPHRASE"


class Keyphrase(NamedTuple):
    text: str
    start: int  # in characters
    end: int
    score: float


def set_scored_spans(doc: Doc, key: str, spans: Sequence[Span], scores: Sequence[float]) -> None:
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"scores": list(scores)}, spans=spans)
