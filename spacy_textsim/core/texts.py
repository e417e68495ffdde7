"""What the Python calls take as texts."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from spacy.tokens import Doc, Span, Token

from .errors import TextsimError

Text = str | Doc | Span | Token
Value = TypeVar("Value", bound=Hashable)


def is_dummy_corpus(texts: Sequence[str]) -> bool:
    """Whether this is what `nlp.initialize()` and `spacy assemble` offer for want of a corpus."""
    return len(texts) == 1 and texts[0].strip() == "x y z"


def is_missing(value: object) -> bool:
    """None, NaN, or one of the values that stand for them in pandas and NumPy."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant")


def get_string(text: Text, position: int = 0) -> str:
    if isinstance(text, str):
        return text
    if isinstance(text, Doc | Span | Token):
        return text.text
    if is_missing(text):
        return ""
    raise TextsimError(
        f"Text {position} is {text!r:.40} ({type(text).__name__}), not a string, Doc or Span."
    )


def list_texts(texts: Iterable[Text]) -> list[Text]:
    if type(texts) is list:
        return texts
    if isinstance(texts, Text | bytes | Mapping) or not isinstance(texts, Iterable):
        raise TextsimError(f"Expected a list of texts, not one {type(texts).__name__}.")
    return list_values(texts)


def list_values(values: Iterable[Any]) -> list[Any]:
    """Python's own values from a list, an array, or a pandas, polars or Arrow column."""
    # A data frame would give its columns' names.
    if len(shape := getattr(values, "shape", ())) > 1:
        if shape[1:] != (1,):
            raise TextsimError(f"Expected one column, not a table of shape {shape}.")
        return np.asarray(values, object).ravel().tolist()
    for method in "to_pylist", "to_list", "tolist":
        if hasattr(values, method):
            return getattr(values, method)()
    return list(values)


def get_strings(texts: Iterable[Text]) -> list[str]:
    listed = list_texts(texts)
    if set(map(type, listed)) <= {str}:
        return listed  # type: ignore[return-value]
    return [get_string(text, position) for position, text in enumerate(listed)]


def number_distinct(values: Iterable[Value]) -> tuple[dict[Value, int], np.ndarray]:
    """The distinct values, numbered as they first occur, and each given value's number."""
    numbers: dict[Value, int] = {}
    given = np.fromiter((numbers.setdefault(value, len(numbers)) for value in values), np.int64)
    return numbers, given
