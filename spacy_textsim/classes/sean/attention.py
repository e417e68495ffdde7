"""What a SEAN classifier attends to, as weights and as a heat map."""

from collections.abc import Iterable
from heapq import nlargest
from importlib.resources import files
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ...core.errors import TextsimError
from ...core.pages import render_page
from ...core.texts import Text, get_strings
from .architecture import Sean, mend_spelling
from .expanded_text import lay_out
from .word_attention import weigh

MAX_TEXTS = 5000
_SHOWN_WORDS, _SHOWN_LABELS = 3, 3
_LEAST_SHOWN_SCORE = 0.02


class Attention(NamedTuple):
    """How much SEAN attended to each part of one text. The weights together sum to 1.

    doc: The processed text.
    tokens: A weight for each token.
    units: The phrases that were expanded, as Spans.
    expansions: For each unit, its near words with their cosines.
    expansion_weights: For each unit, the weight of its near words.
    scores: The probability of each class.
    """

    doc: Doc
    tokens: np.ndarray
    units: list[Span]
    expansions: list[list[tuple[str, float]]]
    expansion_weights: np.ndarray
    scores: dict[str, float]


def read_attention(nlp: Language, texts: Text | Iterable[Text], name: str | None = None) -> Any:
    """Find which words a SEAN classifier attends to.

    nlp: A pipeline with a SEAN `textcat`.
    texts: One text, or several.
    name: That component's name, if there are several.
    RETURNS: An `Attention` for each text. One text alone gives one.
    RAISES: The pipeline has no such component.
    """
    if isinstance(texts, Text):
        return read_attention(nlp, [texts], name)[0]
    textcat = _find_sean(nlp, name)
    listed = list(texts)
    given = [
        text.copy() if isinstance(text, Doc) else string
        for text, string in zip(listed, get_strings(listed), strict=True)
    ]
    return [_attend(textcat, doc) for doc in nlp.pipe(given)]


def _find_sean(nlp: Language, name: str | None) -> Any:
    for own_name, pipe in nlp.pipeline:
        if name in (None, own_name) and isinstance(getattr(pipe, "model", None), Sean):
            return pipe
    config = files("spacy_textsim") / "data" / "sean.cfg"
    named = f" named '{name}'" if name else ""
    raise TextsimError(
        f"The pipeline has no SEAN textcat{named}. Train one with "
        f"`textsim train classes FILE --config {config} -o DIR`."
    )


def _attend(textcat: Any, doc: Doc) -> Attention:
    text, encoder, attention, _ = textcat.model.layers
    positions = text.predict(([doc], mend_spelling(textcat.model, [doc])))
    weights, _ = weigh(attention, encoder.predict(positions))
    _, places = text.list_insertions([doc])
    is_inserted, _ = lay_out([doc], places)
    units, expansions = [], []
    if text.expander_name:
        units = list(text.expander.get_units(doc))
        expansions = [words[: text.k] for words in text.expander.get_expansions(doc)]
    by_unit = np.bincount(places[:, 1], weights[is_inserted], len(units)).astype(np.float32)
    scores = {label: doc.cats[label] for label in textcat.labels}
    return Attention(doc, weights[~is_inserted], units, expansions, by_unit, scores)


def draw_attention(nlp: Language, texts: Text | Iterable[Text], name: str | None = None) -> str:
    """Draw a SEAN classifier's attention as a heat map, with a row for each text.

    nlp: A pipeline with a SEAN `textcat`.
    texts: One text, or several.
    name: That component's name, if there are several.
    RETURNS: A self-contained HTML page, as a string.
    RAISES: The pipeline has no such component, or there are over 5,000 texts.
    """
    listed = [texts] if isinstance(texts, Text) else list(islice(texts, MAX_TEXTS + 1))
    if len(listed) > MAX_TEXTS:
        raise TextsimError(f"A heat map holds at most {MAX_TEXTS:,} texts. Draw them in parts.")
    rows = [_describe(attention) for attention in read_attention(nlp, listed, name)]
    return render_page("classes/sean/attention.html", rows=rows)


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
