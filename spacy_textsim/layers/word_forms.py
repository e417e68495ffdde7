"""What a token's spelling says, as layers over Docs with one row a token."""

from collections.abc import Callable

import numpy as np
from spacy import attrs
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d, Ints2d

from ..features.token_batch import hash_word_parts, read_attributes

_FLAGS = [attrs.IS_TITLE, attrs.IS_UPPER, attrs.IS_ALPHA, attrs.IS_PUNCT, attrs.IS_SPACE]
_FLAGS += [attrs.IS_STOP, attrs.LIKE_NUM, attrs.LIKE_URL, attrs.SPACY]
SHAPE_WIDTH = len(_FLAGS) + 2


def word_shapes() -> Model[list[Doc], Floats2d]:
    """Flags such as "is a number", all 0 for what is absent, and the token's size."""
    return Model("word_shapes", _read_shapes, dims={"nO": SHAPE_WIDTH})


def word_keys() -> Model[list[Doc], Ints2d]:
    """Hashes of the lower-cased word and its ending. Dropout hides words, as if they were new."""
    return Model("word_keys", _read_keys, attrs={"dropout_rate": 0.0})


def _read_shapes(model: Model, docs: list[Doc], is_train: bool) -> tuple[Floats2d, Callable]:
    values = read_attributes(docs, [attrs.ORTH, attrs.LOWER, attrs.LENGTH, *_FLAGS])
    has_capital, size = values[:, 0] != values[:, 1], np.minimum(values[:, 2], 20) / 10
    return model.ops.asarray2f(np.column_stack([has_capital, size, values[:, 3:]])), lambda dY: []


def _read_keys(model: Model, docs: list[Doc], is_train: bool) -> tuple[Ints2d, Callable]:
    keys = read_attributes(docs, [attrs.LOWER, attrs.LOWER])
    keys[:, 1] = hash_word_parts(docs, keys[:, 0], lambda word: word[-3:])
    if is_train:
        keys[np.random.random(len(keys)) < model.attrs["dropout_rate"], 0] = 0
    return model.ops.asarray(keys), lambda dY: []
