"""The recurrence of one LSTM direction, over all of a batch's sequences at once."""

from collections.abc import Callable

import numpy as np

Backprop = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


def list_steps(lengths: np.ndarray, reverse: bool) -> list[np.ndarray]:
    """The rows that each step reads. Longer sequences come first, so those that end drop off."""
    order = np.argsort(-lengths, kind="stable")
    stops, lengths = np.cumsum(lengths)[order], lengths[order]
    firsts, stride = (stops - 1, -1) if reverse else (stops - lengths, 1)
    return [firsts[lengths > step] + stride * step for step in range(lengths.max(initial=0))]


def run_lstm(
    projected: np.ndarray, U: np.ndarray, lengths: np.ndarray, *, reverse: bool
) -> tuple[np.ndarray, Backprop]:
    """From W x + b, (tokens, 4 width), to h, (tokens, width). The callback gives d(W x + b), dU.

    [i, f, o, g] = W x(t) + b + U h(t-1), with a sigmoid on i, f and o, and tanh on g.
    c(t) = f c(t-1) + i g;  h(t) = o tanh(c(t)).
    """
    width = len(U)
    states = np.empty((len(projected), width), projected.dtype)
    h = c = np.zeros((len(lengths), width), projected.dtype)
    history = []
    for rows in list_steps(lengths, reverse):
        last_h, last_c = h[: len(rows)], c[: len(rows)]
        gates = (projected[rows] + last_h @ U).reshape(-1, 4, width).swapaxes(0, 1)
        i, f, o = 0.5 + 0.5 * np.tanh(gates[:3] / 2)
        g = np.tanh(gates[3])
        c = f * last_c + i * g
        squashed = np.tanh(c)
        states[rows] = h = o * squashed
        history.append((rows, last_h, last_c, i, f, o, g, squashed))

    def backprop(d_states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        d_projected, last_states = np.empty_like(projected), np.empty_like(states)
        next_dh, next_dc = np.zeros((2, len(lengths), width), projected.dtype)
        for rows, last_h, last_c, i, f, o, g, squashed in reversed(history):
            active = slice(len(rows))
            dh = d_states[rows] + next_dh[active]
            dc = dh * o * (1 - squashed**2) + next_dc[active]
            di, df = dc * g * i * (1 - i), dc * last_c * f * (1 - f)
            do, dg = dh * squashed * o * (1 - o), dc * i * (1 - g**2)
            d_projected[rows] = d_gates = np.hstack([di, df, do, dg])
            last_states[rows] = last_h
            next_dh[active], next_dc[active] = d_gates @ U.T, dc * f
        return d_projected, last_states.T @ d_projected

    return states, backprop
