"""What a token's spelling says, as layers over Docs with one row a token."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from spacy import attrs
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Dropout, HashEmbed, Model, chain, concatenate
from thinc.types import Floats2d, Ints2d

from .dense import dense
from .table_vectors import TableVectors
from .token_batch import hash_word_parts, read_attributes

InT: TypeAlias = list[Doc]
OutT: TypeAlias = list[Floats2d]

TABLE_EMBED = "spacy-textsim.TableEmbed.v1"

_FLAGS = [attrs.IS_TITLE, attrs.IS_UPPER, attrs.IS_ALPHA, attrs.IS_PUNCT, attrs.IS_SPACE]
_FLAGS += [attrs.IS_STOP, attrs.LIKE_NUM, attrs.LIKE_URL, attrs.SPACY]
SHAPE_WIDTH = len(_FLAGS) + 2


@registry.architectures(TABLE_EMBED)
def build_table_embed(
    width: int,
    vectorizer: str = "sif_vectorizer",
    shapes: bool = True,
    hashed_rows: int = 5000,
    hashed_width: int = 32,
    train_command: str = "keyphrases",
) -> Model[InT, OutT]:
    """A linear map of each token's vector in the shared table, its hashed embeddings and its shape.

    It is a tok2vec without context. `hashed_rows = 0` leaves the hashed embeddings out.
    The reference "table" is the layer whose `table` other layers may read.
    """
    table = TableVectors(vectorizer, train_command)
    parts: list[Model] = [table]
    if hashed_rows:
        words = HashEmbed(hashed_width, hashed_rows, column=0, seed=1)
        endings = HashEmbed(hashed_width, -(-hashed_rows // 4), column=1, seed=2)
        parts.append(chain(word_keys(), concatenate(words, endings)))
    if shapes:
        parts.append(_word_shapes())
    output = dense(width, rectify=False)
    layers = [*parts, Dropout(), output]
    for layer in layers:
        layer.to_cpu()  # Only the result goes to the device of the model that reads it.
    return Model(
        "table_embed",
        forward,
        init=init,
        layers=layers,
        dims={"nO": width},
        refs={"table": table},
        attrs={"shapes": shapes, "needs_pipeline": False},
    )


def forward(model: Model[InT, OutT], docs: InT, is_train: bool) -> tuple[OutT, Callable]:
    if not any(map(len, docs)):
        return [model.ops.alloc2f(0, model.get_dim("nO")) for _ in docs], lambda dYs: []
    *parts, dropout, output = model.layers
    columns, callbacks = zip(*(part(docs, is_train) for part in parts), strict=True)
    X, backprop_dropout = dropout(np.hstack(columns), is_train)
    Y, backprop_output = output(X, is_train)

    def backprop(dYs: OutT) -> InT:
        dX = backprop_dropout(backprop_output(np.concatenate(list(map(model.ops.to_numpy, dYs)))))
        edges = np.cumsum([block.shape[1] for block in columns])[:-1]
        for callback, d_block in zip(callbacks, np.split(dX, edges, axis=1), strict=True):
            callback(np.ascontiguousarray(d_block))
        return []

    Ys = np.split(Y, np.cumsum([len(doc) for doc in docs])[:-1])
    return list(map(model.ops.asarray, Ys)), backprop


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    *parts, _, output = model.layers
    sample = [Doc(Vocab(), words=["word"])]
    output.initialize(X=np.hstack([part.initialize(X=sample).predict(sample) for part in parts]))
    if model.attrs["shapes"]:
        # What training never shows, such as capitals in lower-cased texts, then has no effect.
        output.get_param("W")[:, -SHAPE_WIDTH:] = 0


def _word_shapes() -> Model[list[Doc], Floats2d]:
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
