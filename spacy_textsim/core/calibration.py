"""Probabilities from logits, and the few weights that make them honest."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .blas import ONE_BLAS_THREAD

# A fit may flatten the logits, but not turn them round.
_RISING_LINE = [(0.01, None), (None, None)]


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def fit_logistic(
    evidence: np.ndarray, targets: np.ndarray, usual: Sequence[float], pull: float, **options: Any
) -> list[float]:
    """The w for which sigmoid(evidence w) has the least cross-entropy. Targets are from 0 to 1."""

    def measure_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = evidence @ weights
        loss = np.sum(np.logaddexp(0, logits) - targets * logits)
        return loss, (sigmoid(logits) - targets) @ evidence

    return minimize_near(usual, pull, measure_loss, **options)


def fit_platt_scaling(logits: np.ndarray, targets: np.ndarray) -> list[float]:
    """The slope and the offset."""
    evidence = np.column_stack([logits, np.ones(len(logits))])
    return fit_logistic(evidence, targets, usual=[1, 0], pull=1, bounds=_RISING_LINE)


def fit_temperature(logits: np.ndarray, targets: np.ndarray, rarities: np.ndarray) -> list[float]:
    """The a and b for which softmax(a logits + b rarities) has the least cross-entropy."""
    from scipy.special import log_softmax

    def measure_loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(line[0] * logits + line[1] * rarities, axis=1)
        errors = np.exp(logs) - targets
        gradient = np.array([np.vdot(errors, logits), errors.sum(axis=0) @ rarities])
        return -logs[targets].sum(), gradient

    return minimize_near([1, 0], 1, measure_loss, bounds=_RISING_LINE, tol=1e-5)


def minimize_near(
    usual: Sequence[float], pull: float, measure_loss: Callable, **options: Any
) -> list[float]:
    """The pull draws a fit on a handful of rows back to the usual weights, and not to zeros."""
    from scipy.optimize import minimize

    def add_pull(weights: np.ndarray) -> tuple[float, np.ndarray]:
        (loss, gradient), shift = measure_loss(weights), weights - usual
        return loss + pull * shift @ shift / 2, gradient + pull * shift

    with ONE_BLAS_THREAD:
        return minimize(add_pull, np.array(usual, float), jac=True, **options).x.tolist()
