from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from thinc.api import Model, get_width, glorot_uniform_init
from thinc.types import Ragged

InT: TypeAlias = Ragged
OutT: TypeAlias = Ragged


def lstm(
    width: int, *, bidirectional: bool, nI: int | None = None, gated: bool = True
) -> Model[InT, OutT]:
    """An LSTM (Hochreiter and Schmidhuber, 1997): (tokens, nI) -> (tokens, width a direction).

    Unless `gated`, the cell is Elman's: h(t) = sigmoid(W x(t) + b + U h(t-1)).
    Each sequence is read alone and unpadded, and may be empty. The backward direction's states
    follow the forward direction's in each row. It runs on the CPU, and predicts the same bits for
    a sequence in any batch.
    """
    return Model(
        "lstm" if gated else "plain_rnn",
        forward,
        init=init,
        dims={"nI": nI, "nO": width * (1 + bidirectional)},
        params={"W": None, "U": None, "b": None},
        attrs={"directions": 1 + bidirectional, "gated": gated},
    )


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    from .lstm_steps import list_steps, multiply_columns

    W, U, b = (np.asarray(model.get_param(name)) for name in "WUb")
    inputs, runs = np.ascontiguousarray(X.dataXd, W.dtype), []
    for way in range(len(W)):
        gates = inputs @ W[way] + b[way] if is_train else multiply_columns(inputs, W[way], b[way])
        order, last = list_steps(np.asarray(X.lengths), bool(way))
        runs.append(_run_direction(gates, U[way], order, last, is_train))

    def backprop(dY: OutT) -> InT:
        d_states = np.split(np.asarray(dY.dataXd), len(runs), axis=1)
        results = [callback(d) for (_, callback), d in zip(runs, d_states, strict=True)]
        gradients = [(inputs.T @ d_gates, dU, d_gates.sum(axis=0)) for d_gates, dU in results]
        for name, parts in zip("WUb", zip(*gradients, strict=True), strict=True):
            model.inc_grad(name, np.stack(parts))
        dX: Any = sum(d_gates @ W[way].T for way, (d_gates, _) in enumerate(results))
        return Ragged(dX, X.lengths)

    states: Any = np.hstack([states for states, _ in runs])
    return Ragged(states, X.lengths), backprop


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    if X is not None:
        model.set_dim("nI", get_width(X))
    directions = model.attrs["directions"]
    width = model.get_dim("nO") // directions
    columns = 4 * width if model.attrs["gated"] else width
    for name, rows in (("W", model.get_dim("nI")), ("U", width)):
        matrices = [glorot_uniform_init(model.ops, (rows, columns)) for _ in range(directions)]
        model.set_param(name, model.ops.xp.stack(matrices))
    bias = model.ops.alloc2f(directions, columns)
    bias[:, width : 2 * width] = 1  # The forget gate starts open, so that gradients reach far back.
    model.set_param("b", bias)


def _run_direction(
    gates: np.ndarray, U: np.ndarray, order: np.ndarray, last: np.ndarray, is_train: bool
) -> tuple[np.ndarray, Any]:
    """The states, and in training a callback that gives d(W x + b) and dU."""
    from .lstm_steps import backprop_lstm, backprop_plain, run_lstm, run_plain

    is_gated = U.shape[1] > len(U)
    cells = np.empty((len(gates) if is_train and is_gated else 0, len(U)), gates.dtype)
    states = (
        run_lstm(gates, U, order, last, cells) if is_gated else run_plain(gates, U, order, last)
    )

    def backprop(d_states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        given = np.array(d_states, gates.dtype, order="C"), gates, U.T.copy(), order, last
        d_gates = backprop_lstm(*given, cells) if is_gated else backprop_plain(*given)
        return d_gates, (states[last] * (last >= 0)[:, None]).T @ d_gates

    return states, backprop if is_train else None
