"""Writing results onto a Doc."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup


def get_user_data_key(extension: str, token_start: int | None = None) -> Any:
    """Where spaCy keeps an extension. Writing there is much faster than through `._`."""
    return "._.", extension, token_start, None


def set_scored_spans(doc: Doc, key: str, spans: Sequence[Span], scores: Sequence[float]) -> None:
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"scores": list(scores)}, spans=spans)
