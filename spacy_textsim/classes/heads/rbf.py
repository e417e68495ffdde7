"""The paper's head: an SVM with a Gaussian kernel on the text's vector."""

import numpy as np

from ...nn.svm import decide, fit_rbf_svms
from ...tables.weighted import normalize, pool_weighted
from .base import Batch, Head, Settings


class RbfHead(Head):
    choices = {"gamma": (1.0, 0.3, 3.0), "cost": (10.0, 3.0), "soft_weights": (1,)}
    tuning_size = 4000

    @classmethod
    def fit(cls, batch: Batch, targets: np.ndarray, settings: Settings) -> "RbfHead":
        state = fit_rbf_svms(
            _pool(batch), targets.astype(float), settings["cost"], settings["gamma"]
        )
        return cls({name: np.atleast_1d(value) for name, value in state.items()})

    def score(self, batch: Batch) -> np.ndarray:
        return decide(self.arrays, _pool(batch)).astype(np.float32)


def _pool(batch: Batch) -> np.ndarray:
    vectors = pool_weighted(batch.lookup, batch.word_weights)
    return vectors if batch.additions is None else normalize(vectors + batch.additions)
