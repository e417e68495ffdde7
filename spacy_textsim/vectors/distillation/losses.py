"""Gradients of the losses that train a table, with respect to a batch's unit vectors."""

import numpy as np

SIMILARITY_TEMPERATURE = 0.15


def match_vectors(units: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Loss: minus the sum of the cosines with the targets."""
    return -targets


def match_similarities(units: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Loss: the cross-entropy of each text's softmax over its similarities to the others."""
    gaps = _softmax_over_others(units) - _softmax_over_others(targets)
    return (gaps + gaps.T) @ units / SIMILARITY_TEMPERATURE


def correlate_pairs(units: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Loss: minus Pearson's correlation. `units` holds the first texts, then the second ones."""
    first, second = np.split(units, 2)
    cosines = np.einsum("ij,ij->i", first, second)
    cosines, scores = cosines - cosines.mean(), scores - scores.mean()
    spread, score_spread = np.linalg.norm(cosines), np.linalg.norm(scores)
    if min(spread, score_spread) < 1e-6:
        return np.zeros_like(units)
    cosines, scores = cosines / spread, scores / score_spread
    d_cosines = ((cosines * (cosines @ scores) - scores) / spread).astype(units.dtype)[:, None]
    return np.concatenate([d_cosines * second, d_cosines * first])


def _softmax_over_others(units: np.ndarray) -> np.ndarray:
    odds = np.exp(units @ units.T / SIMILARITY_TEMPERATURE)
    np.fill_diagonal(odds, 0)
    return odds / np.maximum(odds.sum(axis=1, keepdims=True), 1e-30)
