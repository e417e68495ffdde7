from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from thinc.api import Model, get_width, glorot_uniform_init
from thinc.types import Floats2d, Ragged

InT: TypeAlias = Ragged
OutT: TypeAlias = Floats2d


def word_attention(width: int) -> Model[InT, OutT]:
    """Attention pooling (Yang et al., 2016): (tokens, nI) -> (texts, nI).

    a(t) = softmax over a text's tokens of u . tanh(W h(t) + b); the output is sum a(t) h(t).
    An empty text gives zeros.
    """
    dims, params = {"nO": None, "nH": width}, dict.fromkeys("Wbu")
    return Model("word_attention", forward, init=init, dims=dims, params=params)


def _sum_by_text(values: np.ndarray, lengths: np.ndarray, add: np.ufunc = np.add) -> np.ndarray:
    """Zeros for an empty text, which Thinc's reduce_max refuses."""
    sums = np.zeros((len(lengths), *values.shape[1:]), values.dtype)
    sums[lengths > 0] = add.reduceat(values, (np.cumsum(lengths) - lengths)[lengths > 0])
    return sums


def weigh(model: Model, X: InT, is_train: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Each token's weight a(t), and tanh(W h(t) + b)."""
    from ...nn.kernels import multiply_rows

    W, b, u = (np.asarray(model.get_param(name)) for name in "Wbu")
    states, lengths = np.ascontiguousarray(X.dataXd), np.asarray(X.lengths)
    hidden = np.tanh(states @ W.T + b if is_train else multiply_rows(states, W, b))
    scores = (hidden * u).sum(axis=1)
    scores = np.exp(scores - np.repeat(_sum_by_text(scores, lengths, np.maximum), lengths))
    return scores / np.repeat(_sum_by_text(scores, lengths), lengths), hidden


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    states, lengths = np.asarray(X.dataXd), np.asarray(X.lengths)
    weights, hidden = weigh(model, X, is_train)
    Y = _sum_by_text(states * weights[:, None], lengths)

    def backprop(dY: OutT) -> InT:
        d_rows = np.repeat(dY, lengths, axis=0)
        d_weights = np.einsum("ij,ij->i", d_rows, states)
        d_scores = weights * (d_weights - np.repeat((dY * Y).sum(axis=1), lengths))
        d_hidden = d_scores[:, None] * model.get_param("u") * (1 - hidden**2)
        model.inc_grad("u", d_scores @ hidden)
        model.inc_grad("W", d_hidden.T @ states)
        model.inc_grad("b", d_hidden.sum(axis=0))
        return Ragged(d_rows * weights[:, None] + d_hidden @ model.get_param("W"), X.lengths)

    return Y, backprop  # type: ignore[return-value]


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    if X is not None:
        model.set_dim("nO", get_width(X))
    width = model.get_dim("nH")
    model.set_param("W", glorot_uniform_init(model.ops, (width, model.get_dim("nO"))))
    model.set_param("b", model.ops.alloc1f(width))
    model.set_param("u", glorot_uniform_init(model.ops, (1, width))[0])
