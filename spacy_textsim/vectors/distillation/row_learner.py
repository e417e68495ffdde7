"""Gradient descent on a table. Only the rows that a batch uses are touched."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...core.compiled import kernel

# Takes a batch's unit vectors, and gives the gradient of the loss with respect to them.
LossGradient = Callable[[np.ndarray], np.ndarray]


class Rates(NamedTuple):
    rows: float
    weights: float
    mixing: float


class RowLearner:
    """A text's vector is unit(counts @ (exp(log_weights) * rows) @ mixing)."""

    def __init__(self, weighted_rows: np.ndarray) -> None:
        lengths = np.maximum(np.linalg.norm(weighted_rows, axis=1, keepdims=True), 1e-12)
        self.rows = (weighted_rows / lengths).astype(np.float32)
        self.log_weights = np.log(lengths).astype(np.float32)
        self.mixing = np.eye(weighted_rows.shape[1], dtype=np.float32)
        self._parameters = (self.rows, self.log_weights, self.mixing)
        self.restart()

    def restart(self) -> None:
        """Forget the past gradients, which make steps ever shorter."""
        self._squares = [np.zeros(len(parameter), np.float32) for parameter in self._parameters]

    def fold(self) -> np.ndarray:
        return np.exp(self.log_weights) * self.rows @ self.mixing

    def compute_gradients(
        self, counts: csr_array, loss_gradient: LossGradient
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """The rows in use, and the gradients of those rows, their log weights and the mixing."""
        used, columns = np.unique(counts.indices, return_inverse=True)
        weights = np.exp(self.log_weights[counts.indices, 0])
        weighted = csr_array(
            (counts.data * weights, columns, counts.indptr), shape=(counts.shape[0], len(used))
        )
        rows = self.rows[used]
        sums = weighted @ rows
        mixed = sums @ self.mixing
        lengths = np.maximum(np.linalg.norm(mixed, axis=1, keepdims=True), 1e-9)
        units = mixed / lengths
        d_units = loss_gradient(units)
        d_mixed = (d_units - units * _dot_rows(units, d_units)) / lengths
        d_rows = weighted.T @ (d_mixed @ self.mixing.T)
        return used, [d_rows, _dot_rows(d_rows, rows), sums.T @ d_mixed]

    def step(self, counts: csr_array, loss_gradient: LossGradient, rates: Rates) -> None:
        used, gradients = self.compute_gradients(counts, loss_gradient)
        positions = (used, used, np.arange(len(self.mixing)))
        for update in zip(
            self._parameters, self._squares, positions, gradients, rates, strict=True
        ):
            _apply_adagrad(*update)


def _dot_rows(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", left, right)[:, None]


@kernel
def _apply_adagrad(
    parameter: np.ndarray,
    squares: np.ndarray,
    positions: np.ndarray,
    gradient: np.ndarray,
    rate: float,
) -> None:
    """One accumulator a row. A row's first step has length `rate`."""
    for batch_row, row in enumerate(positions):
        for column in range(gradient.shape[1]):
            squares[row] += gradient[batch_row, column] ** 2
        scale = np.float32(rate / (np.sqrt(squares[row]) + 1e-12))
        for column in range(gradient.shape[1]):
            parameter[row, column] -= scale * gradient[batch_row, column]
