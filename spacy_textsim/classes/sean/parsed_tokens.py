from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from spacy.attrs import DEP, HEAD, POS, TAG
from spacy.tokens import Doc
from thinc.api import HashEmbed, Model
from thinc.types import Floats2d

from ...nn.token_batch import read_attributes

# The Docs, and their stand-ins with mended spelling.
InT: TypeAlias = tuple[list[Doc], list[Doc]]
OutT: TypeAlias = Floats2d

_SYNTAX_ROWS = 500


def parsed_tokens(
    embed: Model[list[Doc], list[Floats2d]], *, syntax: bool, word_dropout: float
) -> Model[InT, OutT]:
    """`embed` on the mended spelling, plus embeddings of the parse: Docs -> (tokens, width).

    In training, a share `word_dropout` of the words is hidden, as a typo beyond repair hides one.
    """
    width = embed.get_dim("nO")
    tables = [HashEmbed(width, _SYNTAX_ROWS, column=i, seed=i, dropout=None) for i in range(2)]
    return Model(
        "parsed_tokens",
        forward,
        init=init,
        layers=[embed, *tables] if syntax else [embed],
        dims={"nO": width},
        attrs={"word_dropout": word_dropout},
    )


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    docs, spelled = X
    embed, *tables = model.layers
    rows, backprop_embed = embed(spelled, is_train)
    Y = np.concatenate(rows)
    if is_train:
        kept = np.random.random((len(Y), 1)) >= model.attrs["word_dropout"]
        Y *= kept
    callbacks, keys = [], _read_syntax(docs) if tables else None
    for table in tables if len(Y) else ():
        vectors, callback = table(keys, is_train)
        Y += vectors
        callbacks.append(callback)

    def backprop(dY: OutT) -> list[Doc]:
        for callback in callbacks:
            callback(dY)
        return backprop_embed(np.split(dY * kept, np.cumsum([len(doc) for doc in docs])[:-1]))

    return Y, backprop


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    for layer in model.layers:
        layer.initialize()


def _read_syntax(docs: list[Doc]) -> np.ndarray:
    """Two keys a token: its tag, and its label with its head's."""
    tags, coarse, labels, heads = read_attributes(docs, [TAG, POS, DEP, HEAD]).T
    above = labels[np.arange(len(heads)) + heads.astype(np.int64)]
    return np.column_stack([np.where(tags, tags, coarse), labels + np.uint64(31) * above])
