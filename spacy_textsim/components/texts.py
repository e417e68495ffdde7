from collections.abc import Iterable, Sequence

import numpy as np
from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc, Span, Token

from ..errors import TextsimError

Text = str | Doc | Span | Token

_TEXT_ATTRIBUTES = [ORTH, SPACY]


def is_dummy_corpus(texts: Sequence[str]) -> bool:
    """Whether this is what `nlp.initialize()` and `spacy assemble` offer for want of a corpus."""
    return len(texts) == 1 and texts[0].strip() == "x y z"


def get_string(text: Text, position: int = 0) -> str:
    if isinstance(text, str):
        return text
    if isinstance(text, Doc | Span | Token):
        return text.text
    raise TextsimError(
        f"Text {position} is {text!r:.40} ({type(text).__name__}), not a string, Doc or Span. "
        'Use "" for a missing text.'
    )


def get_strings(texts: Iterable[Text]) -> list[str]:
    if isinstance(texts, Text | bytes) or not isinstance(texts, Iterable):
        raise TextsimError(f"Expected a list of texts, not one {type(texts).__name__}.")
    listed = texts if type(texts) is list else list(texts)
    if set(map(type, listed)) <= {str}:
        return listed  # type: ignore[return-value]
    return [get_string(text, position) for position, text in enumerate(listed)]


def get_doc_strings(docs: Sequence[Doc]) -> list[str]:
    """`doc.text` of each, without the cost of making a Token for every word."""
    if len(docs) < 2 or any(doc.vocab is not docs[0].vocab for doc in docs):
        return [doc.text for doc in docs]
    strings = docs[0].vocab.strings
    tokens = np.concatenate([doc.to_array(_TEXT_ATTRIBUTES) for doc in docs])
    keys, positions = np.unique(tokens[:, 0], return_inverse=True)
    forms = np.array([strings[key] for key in keys.tolist()], object)
    parts = np.concatenate([forms, forms + " "])[
        positions + len(keys) * (tokens[:, 1] > 0)
    ].tolist()
    bounds = np.cumsum([0, *map(len, docs)]).tolist()
    return ["".join(parts[start:stop]) for start, stop in zip(bounds, bounds[1:], strict=False)]
