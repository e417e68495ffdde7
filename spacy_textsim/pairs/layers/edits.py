"""The alignment scorer's layers: a vector for each edit, and then one for each pair."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from thinc.api import Model
from thinc.types import Floats2d

if TYPE_CHECKING:
    from ..alignment.description import Description

MIN_WORD_COUNT = 20


def embed_edits(word_width: int, max_words: int) -> Model["Description", Floats2d]:
    """Each edit's numbers, joined with learned vectors of the words around it: (edits, nO).

    Common words, such as "from" and "please", have their own vectors, and the others their class's.
    Dropout swaps words for their classes.
    """
    attrs = {"max_words": max_words, "dropout_rate": 0.0, "state": {}}
    dims = {"nO": None, "word_width": word_width}
    return Model(
        "embed_edits", _embed, init=_init_embed, dims=dims, params={"E": None}, attrs=attrs
    )


def _embed(model: Model, X: "Description", is_train: bool) -> tuple[Floats2d, Callable]:
    from ...nn.kernels import find_word_rows

    E, slots = model.get_param("E"), X.slots.reshape(-1, 2)
    rows = find_word_rows(slots, model.attrs["state"]["rows_by_key"])
    if is_train:
        is_dropped = np.random.random(len(rows)) < model.attrs["dropout_rate"]
        rows[is_dropped] = slots[is_dropped, 1]
    words = E.take(rows, axis=0).reshape(len(X.edits), X.slots.shape[1] * E.shape[1])

    def backprop(dY: Floats2d) -> "Description":
        dE = np.zeros_like(E)
        d_words = np.ascontiguousarray(dY[:, X.edits.shape[1] :]).reshape(-1, E.shape[1])
        model.ops.scatter_add(dE, rows.astype(np.int32), d_words)
        model.inc_grad("E", dE)
        return X

    return np.hstack([X.edits, words]), backprop


def _init_embed(model: Model, X: "Description | None" = None, Y: Floats2d | None = None) -> None:
    from ...tables.hashes import build_map
    from ..alignment.edits import WORD_CLASS_COUNT

    if X is None:
        return
    keys, counts = np.unique(X.slots[X.slots[..., 0] != 0, 0], return_counts=True)
    common = np.argsort(-counts, kind="stable")[: np.sum(counts >= MIN_WORD_COUNT)]
    keys = keys[common[: model.attrs["max_words"]]]
    model.attrs["state"] = {"rows_by_key": build_map(keys, np.arange(len(keys)) + WORD_CLASS_COUNT)}
    shape = (WORD_CLASS_COUNT + len(keys), model.get_dim("word_width"))
    model.set_param("E", np.random.normal(0, 0.05, shape).astype(np.float32))
    model.set_dim("nO", X.edits.shape[1] + X.slots.shape[1] * shape[1], force=True)


def pool_edits(encoder: Model["Description", Floats2d]) -> Model["Description", Floats2d]:
    """[totals, max h, log(1 + sum h)] over each pair's encoded edits h >= 0: (pairs, nO).

    Through the maximum, one edit that matters decides the pair, however many do not.
    """
    return Model("pool_edits", _pool, init=_init_pool, dims={"nO": None}, layers=[encoder])


def _pool(model: Model, X: "Description", is_train: bool) -> tuple[Floats2d, Callable]:
    from ...nn.kernels import pool_groups

    encoded, backprop_encoder = model.layers[0](X, is_train)
    sums, peaks = pool_groups(encoded, X.edit_counts)

    def backprop(dY: Floats2d) -> "Description":
        d_peaks, d_logs = np.split(dY[:, X.totals.shape[1] :], 2, axis=1)
        pairs = np.repeat(np.arange(len(sums)), X.edit_counts)
        is_peak = (encoded == peaks[pairs]).astype(encoded.dtype)
        ties = np.maximum(pool_groups(is_peak, X.edit_counts)[0], 1)
        return backprop_encoder(is_peak * (d_peaks / ties)[pairs] + (d_logs / (1 + sums))[pairs])

    return np.hstack([X.totals, peaks, np.log1p(sums)]), backprop


def _init_pool(model: Model, X: "Description | None" = None, Y: Floats2d | None = None) -> None:
    if X is not None:
        model.layers[0].initialize(X=X)
        model.set_dim("nO", model.predict(X).shape[1], force=True)
