"""One direction's recurrence and its gradient, compiled. Each sequence is read alone.

`gates` comes in as W x + b, (tokens, gates x width), and leaves as the gates' values.
`transposed` is U^T. The gradients return d(W x + b), from which the layer gets the rest.
"""

import numpy as np

from ..core.compiled import helper, kernel

_BLOCK = 16
_HALF, _ONE, _SATURATED = np.float32(0.5), np.float32(1), np.float32(4.97)
_P = tuple(map(np.float32, (135135, 17325, 378)))
_Q = tuple(map(np.float32, (135135, 62370, 3150, 28)))


@helper
def _tanh(x: np.float32) -> np.float32:
    """Lambert's fraction p/q for tanh(x/2), then doubled. Unlike libm's tanh, it vectorises."""
    half = _HALF * x
    half = _SATURATED if half > _SATURATED else (-_SATURATED if half < -_SATURATED else half)
    square = half * half
    p = half * (_P[0] + square * (_P[1] + square * (_P[2] + square)))
    q = _Q[0] + square * (_Q[1] + square * (_Q[2] + square * _Q[3]))
    return (p + p) * q / (p * p + q * q)


@helper
def _sigmoid(x: np.float32) -> np.float32:
    return _HALF + _HALF * _tanh(_HALF * x)


@helper
def _add_product(out: np.ndarray, row: int, X: np.ndarray, source: int, M: np.ndarray) -> None:
    """out[row] += X[source] M, four rows of M at a time."""
    rest = len(M) - len(M) % 4
    for at in range(0, rest, 4):
        a, b, c, d = X[source, at], X[source, at + 1], X[source, at + 2], X[source, at + 3]
        for j in range(M.shape[1]):
            out[row, j] += a * M[at, j] + b * M[at + 1, j] + c * M[at + 2, j] + d * M[at + 3, j]
    for at in range(rest, len(M)):
        for j in range(M.shape[1]):
            out[row, j] += X[source, at] * M[at, j]


@kernel
def multiply_columns(X: np.ndarray, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    """X W + b. Unlike BLAS, it rounds a row the same wherever it stands.

    `multiply_rows` takes W^T, and transposing the saved W at each call would slow single texts.
    """
    Y = np.empty((len(X), W.shape[1]), X.dtype)
    for row in range(len(X)):
        for j in range(len(b)):
            Y[row, j] = b[j]
    # Each part of W stays in the nearest cache while the rows pass.
    for top in range(0, len(X), _BLOCK):
        for first in range(0, len(W), _BLOCK):
            for row in range(top, min(top + _BLOCK, len(X))):
                _add_product(Y, row, X[:, first:], row, W[first : first + _BLOCK])
    return Y


@kernel
def list_steps(lengths: np.ndarray, reverse: bool) -> tuple[np.ndarray, np.ndarray]:
    """The rows in reading order, and the row read before each: -1 at a sequence's start."""
    order, last = np.empty(lengths.sum(), np.int64), np.empty(lengths.sum(), np.int64)
    start = 0
    for length in lengths:
        for step in range(length):
            row = order[start + step] = start + length - 1 - step if reverse else start + step
            last[row] = order[start + step - 1] if step else -1
        start += length
    return order, last


@kernel
def run_plain(gates: np.ndarray, U: np.ndarray, order: np.ndarray, last: np.ndarray) -> np.ndarray:
    """h(t) = sigmoid(W x(t) + b + U h(t-1)). `last` is each row's previous row, or -1."""
    for row in order:
        if last[row] >= 0:
            _add_product(gates, row, gates, last[row], U)
        for j in range(len(U)):
            gates[row, j] = _sigmoid(gates[row, j])
    return gates


@kernel
def backprop_plain(
    dh: np.ndarray, states: np.ndarray, transposed: np.ndarray, order: np.ndarray, last: np.ndarray
) -> np.ndarray:
    for row in order[::-1]:
        for j in range(dh.shape[1]):
            dh[row, j] *= states[row, j] * (_ONE - states[row, j])
        if last[row] >= 0:
            _add_product(dh, last[row], dh, row, transposed)
    return dh


@kernel
def run_lstm(
    gates: np.ndarray, U: np.ndarray, order: np.ndarray, last: np.ndarray, cells: np.ndarray
) -> np.ndarray:
    """[i, f, o, g] = W x(t) + b + U h(t-1), with a sigmoid on i, f and o, and tanh on g.

    c(t) = f c(t-1) + i g;  h(t) = o tanh(c(t)). Each c(t) goes to `cells`, unless that is empty.
    """
    width = len(U)
    states, c = np.empty((len(gates), width), gates.dtype), np.empty(width, gates.dtype)
    for row in order:
        if last[row] >= 0:
            _add_product(gates, row, states, last[row], U)
        else:
            c[:] = 0
        for j in range(3 * width):
            gates[row, j] = _sigmoid(gates[row, j])
        i, f = gates[row, :width], gates[row, width:]
        o, g = gates[row, 2 * width :], gates[row, 3 * width :]
        for j in range(width):
            g[j] = _tanh(g[j])
        for j in range(width):
            c[j] = f[j] * c[j] + i[j] * g[j]
            states[row, j] = o[j] * _tanh(c[j])
        for j in range(width if len(cells) else 0):
            cells[row, j] = c[j]
    return states


@kernel
def backprop_lstm(
    dh: np.ndarray,
    gates: np.ndarray,
    transposed: np.ndarray,
    order: np.ndarray,
    last: np.ndarray,
    cells: np.ndarray,
) -> np.ndarray:
    width, d_gates = dh.shape[1], np.empty_like(gates)
    dc, zeros = np.zeros(width, gates.dtype), np.zeros(width, gates.dtype)
    for row in order[::-1]:
        last_c = cells[last[row]] if last[row] >= 0 else zeros
        i, f = gates[row, :width], gates[row, width:]
        o, g = gates[row, 2 * width :], gates[row, 3 * width :]
        di, df = d_gates[row, :width], d_gates[row, width:]
        do, dg = d_gates[row, 2 * width :], d_gates[row, 3 * width :]
        for j in range(width):
            squashed = _tanh(cells[row, j])
            dc[j] += dh[row, j] * o[j] * (_ONE - squashed * squashed)
            do[j] = dh[row, j] * squashed * o[j] * (_ONE - o[j])
        for j in range(width):
            di[j] = dc[j] * g[j] * i[j] * (_ONE - i[j])
            dg[j] = dc[j] * i[j] * (_ONE - g[j] * g[j])
        for j in range(width):
            df[j] = dc[j] * last_c[j] * f[j] * (_ONE - f[j])
            dc[j] *= f[j]
        if last[row] >= 0:
            _add_product(dh, last[row], d_gates, row, transposed)
        else:
            dc[:] = 0
    return d_gates
