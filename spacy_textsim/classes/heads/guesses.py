"""Labels for unlabelled texts: a first model's guesses, put right by each text's neighbours."""

import numpy as np
from scipy.sparse import csr_array

from ...core.calibration import softmax
from ...search.exact import search_exactly
from ...tables.weighted import normalize
from ..labels import rank_in_class
from ..verdicts import Verdicts

NEIGHBOURS, NEIGHBOUR_SHARPNESS = 10, 10.0
# In each round, a text takes this share of its probabilities from its neighbours.
ROUNDS, NEIGHBOURS_SHARE = 10, 0.7
KEPT_SHARE = 0.8
# A text is off topic if it scores lower than all but this share of the right held-out answers.
OFF_TOPIC_SHARE = 0.01


def link_neighbours(vectors: np.ndarray) -> csr_array:
    """Each row shares a weight of 1 among its nearest rows, itself included."""
    units, count = normalize(vectors - vectors.mean(axis=0)), min(NEIGHBOURS, len(vectors))
    rows, cosines = search_exactly(units, units, count)
    weights = softmax(
        NEIGHBOUR_SHARPNESS * np.minimum(cosines, cosines[:, 1:2] if count > 1 else 1)
    )
    entries = weights.ravel(), rows.ravel(), np.arange(0, rows.size + 1, count)
    return csr_array(entries, shape=(len(units), len(units)))


def guess_labels(
    scores: np.ndarray, verdicts: Verdicts, links: csr_array, known: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each class's surest guesses, and their targets. `known` are the labelled ones."""
    chances = own = verdicts.to_probabilities(scores)
    for _ in range(ROUNDS):
        chances = NEIGHBOURS_SHARE * (links @ chances) + (1 - NEIGHBOURS_SHARE) * own
    if not verdicts.is_multilabel:
        # Else a class that the first model favours would swallow its neighbours.
        chances = chances * np.sqrt(known.sum(axis=0) / np.maximum(chances.sum(axis=0), 1))
        chances /= np.maximum(chances.sum(axis=1, keepdims=True), 1e-30)
    on_topic = np.flatnonzero(scores.max(axis=1) >= verdicts.find_floor(OFF_TOPIC_SHARE))
    surest = on_topic[np.argsort(-chances[on_topic].max(axis=1), kind="stable")]
    classes = chances[surest].argmax(axis=1)
    is_kept = rank_in_class(classes) < KEPT_SHARE * np.bincount(classes)[classes]
    targets = verdicts.choose(chances[surest])
    # If every labelled text has a class, so has every guess.
    targets[np.arange(len(surest)), classes] |= known.any(axis=1).all()
    return surest[is_kept], targets[is_kept]
