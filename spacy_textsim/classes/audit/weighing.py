"""Weighing several models' held-out scores against labels of which some are wrong.

A given label is taken to be drawn from the weighted scores' softmax or, with a small probability,
from the classes at random. Fitting both keeps wrong labels from flattening the probabilities.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.calibration import minimize_near, sigmoid, softmax

# More scores than this change the few weights little.
MAX_SCORES = 1_000_000
USUAL_NOISE_LOGIT = -3.0
PULL = 0.5


class Weighed(NamedTuple):
    probabilities: np.ndarray  # (texts, classes)
    doubts: np.ndarray  # one less the probability of a text's label
    is_noise: np.ndarray  # whether chance explains the label better than the text does


def weigh(
    scores: np.ndarray,
    usual: Sequence[float],
    targets: np.ndarray,
    is_labelled: np.ndarray,
    is_multilabel: bool,
) -> Weighed:
    """`scores` is (models, texts, classes), and `usual` has a weight for each model."""
    logs = np.log(targets.sum(axis=0, dtype=np.float32) + 1)
    # An SVM undersells a small class, and a centre oversells it, so the sizes get a weight too.
    cues = [*scores, np.broadcast_to(logs - logs.max(), targets.shape)]
    if is_multilabel:  # Each class is then a choice between no and yes.
        cues.append(np.full(targets.shape, -0.5, np.float32))
        usual, given = [*usual, 0, sum(usual)], targets.astype(int)
        evidence = np.stack([np.zeros_like(stacked := np.stack(cues)), stacked], axis=-1)
    else:
        usual, given = [*usual, 0], targets.argmax(axis=1)
        evidence = np.stack(cues)
    choices = evidence.shape[-1]
    evidence, given = evidence.reshape(len(cues), -1, choices), given.ravel()
    labelled = np.flatnonzero(np.repeat(is_labelled, len(given) // len(targets)))
    some = np.random.default_rng(0).permutation(labelled)[: MAX_SCORES // choices]
    weights, noise = _fit(evidence[:, some], given[some], usual)
    chances = softmax(np.tensordot(weights, evidence, 1))
    own = chances[np.arange(len(given)), given].reshape(len(targets), -1).min(axis=1)
    probabilities = chances[:, 1].reshape(targets.shape) if is_multilabel else chances
    return Weighed(probabilities, 1 - own.astype(float), (1 - noise) * own < noise / choices)


def _fit(evidence: np.ndarray, given: np.ndarray, usual: list[float]) -> tuple[np.ndarray, float]:
    """The weights, and the share of labels that are drawn at random."""
    rows, at_random = np.arange(len(given)), 1 / evidence.shape[-1]

    def measure_loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(np.tensordot(values[:-1].astype(np.float32), evidence, 1))
        noise, own = sigmoid(values[-1]), chances[rows, given].astype(float)
        likelihoods = (1 - noise) * own + noise * at_random
        beliefs = (1 - noise) * own / likelihoods
        chances[rows, given] -= 1
        chances *= beliefs[:, None]
        gradient = np.append(np.tensordot(evidence, chances), (noise - 1 + beliefs).sum())
        return -np.log(likelihoods).sum(), gradient

    bounds = [(0, None)] * len(usual) + [(-12, 0)]
    *weights, logit = minimize_near([*usual, USUAL_NOISE_LOGIT], PULL, measure_loss, bounds=bounds)
    return np.array(weights, np.float32), float(sigmoid(np.array(logit)))
