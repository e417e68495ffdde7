"""Class names, adapted to a file's texts.

Each text starts with its likeness to each name. Then, for a few rounds, the texts' soft labels
teach a centre and a ridge regression for each class, and neighbours share their scores. A text is
always scored without its own soft label, so that a first mistake cannot confirm itself.
"""

import numpy as np
from scipy import sparse

from ...core.calibration import softmax
from ...search.exact import search_exactly
from ...tables.weighted import normalize
from ..space import centre

ROUNDS = 8
TEMPERATURE = 0.04
NAME_WEIGHT = 3  # in a class's centre, as a number of texts
RIDGE_WEIGHT = 0.4  # beside the centres' 1
NEIGHBOURS, TEXTS_A_NEIGHBOUR, NEIGHBOUR_WEIGHT = 10, 25, 0.9
# With this many texts, what they teach counts for half.
FEW_TEXTS, FEW_TEXTS_FOR_SIZES = 100, 300
# With this many names, evening the classes out and favouring large ones count alike.
FEW_NAMES = 10
# Loose and narrow names alone give equal classes about this squared coefficient of variation.
NAMING_VARIATION = 0.35
MAX_FAVOUR = 0.6
MAX_MEAN_OVER_SPREAD = 1.3


class Ridge:
    """Ridge regressions on these vectors, for any targets."""

    def __init__(self, vectors: np.ndarray) -> None:
        self.mean = vectors.mean(axis=0)
        self.centred = centred = vectors - self.mean
        gram = centred.T @ centred + np.eye(centred.shape[1], dtype=np.float32)
        self.solver = np.linalg.solve(gram, centred.T)
        self.leverages = np.einsum("ij,ji->i", centred, self.solver)[:, None]

    def fit(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weights and the offsets."""
        weights = self.solver @ targets
        return weights, targets.mean(axis=0) - self.mean @ weights

    def predict_held_out(self, targets: np.ndarray) -> np.ndarray:
        deviations = targets - (usual := targets.mean(axis=0))
        fitted = self.centred @ (self.solver @ deviations)
        return usual + (fitted - self.leverages * deviations) / (1 - self.leverages)


def adapt_names(vectors: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Logits, as (texts, names). Both are given as vectors of length 1."""
    vectors, names = np.split(_widen(np.vstack([vectors, names])), [len(vectors)])
    links, ridge = _link_neighbours(vectors), Ridge(vectors)
    likeness = _smooth(vectors @ names.T, links) / TEMPERATURE
    evening, trust = _choose_evening(softmax(likeness)), _grow(len(vectors), FEW_TEXTS)
    logits = _resize(likeness, evening)
    for _ in range(ROUNDS):
        shares = _smooth(softmax(logits), links)
        taught = _score_by_centres(vectors, names, shares)
        taught += RIDGE_WEIGHT * ridge.predict_held_out(shares)
        logits = _resize((likeness + trust * taught / TEMPERATURE) / (1 + trust), evening)
    return _smooth(logits, links)


def _grow(amount: float, half: float) -> float:
    return amount / (amount + half)


def _widen(vectors: np.ndarray) -> np.ndarray:
    """Some encoders put all texts in a narrow cone, where no one temperature would suit them."""
    mean = vectors.mean(axis=0)
    spread = np.linalg.norm(vectors - mean) / len(vectors) ** 0.5
    kept = MAX_MEAN_OVER_SPREAD * spread / max(float(np.linalg.norm(mean)), 1e-6)
    return normalize(vectors - (1 - kept) * mean) if kept < 1 else vectors


def _link_neighbours(vectors: np.ndarray) -> sparse.csr_array:
    """Each row's weights add up to less than 1. A tiny file has no links."""
    size, centred = len(vectors), centre(vectors)
    k = min(NEIGHBOURS, size // TEXTS_A_NEIGHBOUR) + 1
    found = search_exactly(centred, centred, k)
    weights = np.square(found.scores.clip(0)) * (found.rows != np.arange(size)[:, None])
    starts = np.arange(size + 1) * k
    links = sparse.csr_array((weights.ravel(), found.rows.ravel(), starts), (size, size))
    links = links + links.T
    return sparse.diags_array(NEIGHBOUR_WEIGHT / (links.sum(axis=1) + 0.1)) @ links


def _smooth(scores: np.ndarray, links: sparse.csr_array) -> np.ndarray:
    """A weighted mean over each text, its neighbours and theirs."""
    totals = 1 + links @ (1 + links.sum(axis=1))
    return (scores + links @ (scores + links @ scores)) / totals[:, None]


def _choose_evening(shares: np.ndarray) -> float:
    """From 1, for classes of one size, to below 0, for favouring the large ones.

    Among many names, some win too much by being loose, which accounts for a mild imbalance. Among
    a few, an imbalance is real, and the small classes would otherwise eat into the large.
    """
    sizes, many = shares.sum(axis=0), _grow(shares.shape[1], FEW_NAMES)
    variation = float(sizes.var() / sizes.mean() ** 2)
    favour = _grow(variation, NAMING_VARIATION) * _grow(len(shares), FEW_TEXTS_FOR_SIZES)
    evening = NAMING_VARIATION / max(variation, NAMING_VARIATION)
    return many * evening - (1 - many) * MAX_FAVOUR * favour


def _resize(logits: np.ndarray, evening: float) -> np.ndarray:
    """A few steps of unbalanced Sinkhorn scaling (Chizat et al., 2018)."""
    offsets = np.zeros(logits.shape[1], np.float32)
    for _ in range(3):
        sizes = softmax(logits + offsets).sum(axis=0) + 1
        offsets = evening * (offsets - np.log(sizes / sizes.mean()))
    return logits + offsets


def _score_by_centres(vectors: np.ndarray, names: np.ndarray, shares: np.ndarray) -> np.ndarray:
    sizes = shares.sum(axis=0)[:, None] + NAME_WEIGHT
    sums = shares.T @ vectors + NAME_WEIGHT * names
    # Not the texts' mean, which would be the largest class's own centre.
    origin = (sums / sizes).mean(axis=0) * (1 - _grow(len(vectors), FEW_TEXTS_FOR_SIZES))
    vectors, sums = vectors - origin, sums - sizes * origin
    # Each text meets each centre as that would be without the text's own share in it.
    products, squares = vectors @ sums.T, np.square(vectors).sum(axis=1, keepdims=True)
    lengths = np.square(sums).sum(axis=1) - 2 * shares * products + shares * shares * squares
    return (products - shares * squares) / np.sqrt(np.maximum(lengths, 1e-3))
