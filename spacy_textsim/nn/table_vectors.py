from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..core.links import check_fingerprint, require_link
from .token_batch import read_attributes

if TYPE_CHECKING:
    from ..tables.table import Table

InT: TypeAlias = list[Doc]
OutT: TypeAlias = Floats2d


class TableVectors(Model[InT, OutT]):
    """Each token's vector in the shared table: Docs -> (tokens, the table's width + 2).

    The vector has a fixed length. Its true length, which grows with the word's rarity, and its
    number of pieces follow as logarithms. The vectorizer named links itself to this layer.
    """

    def __init__(self, vectorizer_name: str, train_command: str) -> None:
        attrs: dict[str, Any] = {"state": {"table": ""}}
        super().__init__("table_vectors", forward, init=init, dims={"nO": None}, attrs=attrs)
        self.vectorizer_name = vectorizer_name
        self.train_command = train_command
        self.vectorizer: Any = None

    @property
    def table(self) -> "Table":
        """The vectorizer's table. Once initialised, only the one that the weights belong to."""
        user, fingerprint = "TableEmbed", self.attrs["state"]["table"]
        vectorizer = require_link(self, "vectorizer", user)
        if fingerprint:
            check_fingerprint(fingerprint, vectorizer, user, self.train_command)
        return vectorizer.table


def forward(model: TableVectors, docs: InT, is_train: bool) -> tuple[OutT, Callable]:
    from .kernels import pool_tokens

    words, rows, weights = model.table.look_up([doc.text for doc in docs])
    bounds = read_attributes(docs, [IDX, LENGTH]).astype(np.int64)
    lengths = np.fromiter(map(len, docs), np.int64, len(docs))
    vectors, sizes = pool_tokens(
        bounds, lengths, words.ranges, words.offsets, words.piece_bounds, words.ids, rows, weights
    )
    vectors *= np.float32(0.5 * rows.shape[1] ** 0.5)  # So that a typical entry is 0.5.
    sizes[:, 0] /= model.attrs["state"]["typical_length"]
    return np.hstack([vectors, np.log1p(sizes)]), lambda dY: []


def init(model: TableVectors, X: InT | None = None, Y: OutT | None = None) -> None:
    model.attrs["state"] = {"table": ""}
    table = model.table
    step = -(-len(table.rows) // 1000)
    lengths = np.linalg.norm(table.rows[::step] * table.weights[::step, None], axis=1)
    model.attrs["state"] = {
        "table": table.fingerprint,
        "typical_length": float(lengths.mean()) or 1,
    }
    model.set_dim("nO", table.width + 2, force=True)
