from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from spacy.tokens import Doc
from thinc.api import Dropout, Model, chain
from thinc.types import Floats2d, Ragged

from ...core.links import require_link
from ...expansion.packed import Packed, cut_expansions, pack_expansion, unpack_expansion
from ...nn.dense import dense
from .parsed_tokens import InT

OutT: TypeAlias = Ragged


class ExpandedText(Model[InT, OutT]):
    """Token vectors with each unit's expansion after the unit: Docs -> (positions, width).

    An expansion is one position, the weighted mean of its first `k` words, or unless `pooled` a
    position for each word. The expander named links itself to this layer.
    """

    def __init__(
        self, embed: Model[InT, Floats2d], expander_name: str | None, k: int | None, pooled: bool
    ) -> None:
        layers: list[Model] = [embed]
        if expander_name:
            layers.append(chain(Dropout(), dense(embed.get_dim("nO"), rectify=False)))
        super().__init__("expanded_text", forward, init=init, layers=layers)
        self.expander_name, self.k, self.pooled = expander_name, k, pooled
        self.expander: Any = None

    def get_expander(self) -> Any:
        return require_link(self, "expander", "SEAN")

    def list_insertions(self, docs: Sequence[Doc]) -> tuple[list[Packed], np.ndarray]:
        """The expansions to insert, each with its Doc, its unit's number and the unit's end."""
        inserted, places = [], []
        for owner, doc in enumerate(docs if self.expander_name else ()):
            expander = self.get_expander()
            expansions = cut_expansions(expander.get_packed(doc), self.k)
            for number, unit in enumerate(expander.get_units(doc)):
                parts = [expansions[number]] if expansions[number][1] else []
                if parts and not self.pooled:
                    parts = [pack_expansion([term]) for term in unpack_expansion(parts[0])]
                inserted += parts
                places += [(owner, number, unit.end)] * len(parts)
        return inserted, np.array(places, np.int64).reshape(-1, 3)


def lay_out(docs: Sequence[Doc], places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether each position is an inserted one, and each Doc's number of positions."""
    lengths = np.fromiter(map(len, docs), np.int64, len(docs))
    owners, _, ends = places.T
    is_inserted = np.zeros(lengths.sum() + len(places), bool)
    is_inserted[(np.cumsum(lengths) - lengths)[owners] + ends + np.arange(len(places))] = True
    return is_inserted, (lengths + np.bincount(owners, minlength=len(docs))).astype(np.int32)


def forward(model: ExpandedText, X: InT, is_train: bool) -> tuple[OutT, Callable]:
    from ...expansion.vectors import encode_units

    docs = X[0]
    inserted, places = model.list_insertions(docs)
    is_inserted, lengths = lay_out(docs, places)
    tokens, backprop_tokens = model.layers[0](X, is_train)
    Y: Any = np.empty((len(is_inserted), tokens.shape[1]), np.float32)
    Y[~is_inserted] = tokens
    if inserted:
        vectors = encode_units(model.expander.table, inserted)
        vectors *= np.float32(0.5 * vectors.shape[1] ** 0.5)  # The scale of the tokens' vectors.
        Y[is_inserted], backprop_inserted = model.layers[1](vectors, is_train)

    def backprop(dY: OutT) -> list[Doc]:
        if inserted:
            backprop_inserted(dY.dataXd[is_inserted])
        return backprop_tokens(dY.dataXd[~is_inserted])

    return Ragged(Y, lengths), backprop


def init(model: ExpandedText, X: InT | None = None, Y: OutT | None = None) -> None:
    model.layers[0].initialize()
    if model.expander_name:
        model.layers[1].initialize(X=model.ops.alloc2f(1, model.get_expander().table.width))
