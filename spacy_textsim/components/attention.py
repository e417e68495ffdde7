"""What a SEAN classifier attends to."""

from collections.abc import Iterable
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import TextsimError
from ..layers.expanded_text import lay_out
from ..layers.word_attention import weigh
from ..models.sean import mend_spelling
from .texts import Text, get_strings


class Attention(NamedTuple):
    """The weights of one text's tokens and of its units' expansions, which together sum to 1."""

    doc: Doc
    tokens: np.ndarray
    units: list[Span]
    expansions: list[list[tuple[str, float]]]
    expansion_weights: np.ndarray
    scores: dict[str, float]


def read_attention(nlp: Language, texts: Text | Iterable[Text], name: str | None = None) -> Any:
    """An Attention for each text, from the SEAN `textcat` of that name. One text gives one."""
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
        if name in (None, own_name) and getattr(getattr(pipe, "model", None), "name", "") == "sean":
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
