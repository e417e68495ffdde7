from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from thinc.api import Model, get_width, glorot_uniform_init
from thinc.types import Ragged

from .lstm_steps import run_lstm

InT: TypeAlias = Ragged
OutT: TypeAlias = Ragged


def lstm(width: int, *, bidirectional: bool, nI: int | None = None) -> Model[InT, OutT]:
    """An LSTM (Hochreiter and Schmidhuber, 1997): (tokens, nI) -> (tokens, width a direction).

    Each sequence is read alone and unpadded, and may be empty. The backward direction's states
    follow the forward direction's in each row. It runs on the CPU.
    """
    return Model(
        "lstm",
        forward,
        init=init,
        dims={"nI": nI, "nO": width * (1 + bidirectional)},
        params={"W": None, "U": None, "b": None},
        attrs={"directions": 1 + bidirectional},
    )


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    W, U, b = (np.asarray(model.get_param(name)) for name in "WUb")
    inputs, lengths = np.asarray(X.dataXd), np.asarray(X.lengths)
    runs = [
        run_lstm(inputs @ W[way] + b[way], U[way], lengths, reverse=bool(way))
        for way in range(len(W))
    ]

    def backprop(dY: OutT) -> InT:
        d_states = np.split(np.asarray(dY.dataXd), len(runs), axis=1)
        results = [callback(d) for (_, callback), d in zip(runs, d_states, strict=True)]
        d_gates, dU = (np.stack(arrays) for arrays in zip(*results, strict=True))
        for name, gradient in (("W", inputs.T @ d_gates), ("U", dU), ("b", d_gates.sum(axis=1))):
            model.inc_grad(name, gradient)
        return Ragged((d_gates @ W.transpose(0, 2, 1)).sum(axis=0), X.lengths)

    states: Any = np.hstack([states for states, _ in runs])
    return Ragged(states, X.lengths), backprop


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    if X is not None:
        model.set_dim("nI", get_width(X))
    directions = model.attrs["directions"]
    width = model.get_dim("nO") // directions
    for name, rows in (("W", model.get_dim("nI")), ("U", width)):
        matrices = [glorot_uniform_init(model.ops, (rows, 4 * width)) for _ in range(directions)]
        model.set_param(name, model.ops.xp.stack(matrices))
    bias = model.ops.alloc2f(directions, 4 * width)
    bias[:, width : 2 * width] = 1  # The forget gate starts open, so that gradients reach far back.
    model.set_param("b", bias)
