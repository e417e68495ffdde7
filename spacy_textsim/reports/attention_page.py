"""SEAN's attention as a heat map."""

from collections.abc import Iterable
from heapq import nlargest
from itertools import islice
from typing import Any

from spacy.language import Language

from ..components.attention import Attention, read_attention
from ..components.texts import Text
from ..errors import TextsimError
from .pages import render_page

MAX_TEXTS = 5000
_SHOWN_WORDS, _SHOWN_LABELS = 3, 3
_LEAST_SHOWN_SCORE = 0.02


def draw_attention(nlp: Language, texts: Text | Iterable[Text], name: str | None = None) -> str:
    """A self-contained HTML page, with a row for each text."""
    listed = [texts] if isinstance(texts, Text) else list(islice(texts, MAX_TEXTS + 1))
    if len(listed) > MAX_TEXTS:
        raise TextsimError(f"A heat map holds at most {MAX_TEXTS:,} texts. Draw them in parts.")
    rows = [_describe(attention) for attention in read_attention(nlp, listed, name)]
    return render_page("attention.html", rows=rows)


def _describe(attention: Attention) -> dict[str, Any]:
    doc, tokens, units, expansions, expansion_weights, scores = attention
    after = {
        unit.end - 1: (words, weight)
        for unit, words, weight in zip(units, expansions, expansion_weights.tolist(), strict=True)
        if words
    }
    cells = []
    for token, weight in zip(doc, tokens.tolist(), strict=True):
        cells.append({"text": token.text, "weight": weight, "added": False})
        if token.i in after:
            words, weight = after[token.i]
            shown = ", ".join(word for word, _ in words[:_SHOWN_WORDS])
            cells.append({"text": f"+ {shown}", "weight": weight, "added": True})
    best = nlargest(_SHOWN_LABELS, scores.items(), key=lambda item: item[1])
    return {
        "cells": cells,
        "peak": max([cell["weight"] for cell in cells], default=1),
        "labels": [item for item in best if item[1] >= _LEAST_SHOWN_SCORE],
    }
