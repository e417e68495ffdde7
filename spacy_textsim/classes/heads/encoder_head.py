"""A second opinion: linear SVMs on an encoder's vectors, for the texts left in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...core.progress import track
from ...nn.kernels import multiply_rows
from ...vectors.remembering import Encode
from .solver import fit_svms

COST = 4.0
TEXTS_AT_ONCE = 8192

_BIAS_INPUT = 0.3


@dataclass(frozen=True)
class EncoderHead:
    weights: np.ndarray  # (classes, width)
    bias: np.ndarray
    reads_all: bool
    is_multilabel: bool
    share: float = 0.5  # of the revised scores
    # A text is in doubt if the first head's best score leads the next by less than this.
    margin: float = 0.3
    # One that scores below this for every class is off topic, and not in doubt.
    floor: float = -10.0

    @classmethod
    def fit(
        cls, vectors: np.ndarray, targets: np.ndarray, reads_all: bool, is_multilabel: bool
    ) -> Self:
        from scipy.sparse import csr_array

        # Some encoders put all texts in a narrow cone, so one cost suits them only after this.
        centre = vectors.mean(axis=0)
        spread = max(float(np.linalg.norm(vectors - centre) / np.sqrt(len(vectors))), 0.1)
        dense = np.pad((vectors - centre) / spread, [(0, 0), (0, 1)], constant_values=_BIAS_INPUT)
        fitted, _ = fit_svms(dense, csr_array((len(dense), 1), dtype=np.float32), targets, COST)
        weights = fitted[:, :-1] / spread
        bias = fitted[:, -1] * _BIAS_INPUT - weights @ centre - 1
        return cls(weights, bias, reads_all, is_multilabel)

    def get_state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        settings = dict(vars(self))
        return settings, {f"encoder_{name}": settings.pop(name) for name in ("weights", "bias")}

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        """Takes its own out of the arrays."""
        return cls(arrays.pop("encoder_weights"), arrays.pop("encoder_bias"), **settings)

    def revise(
        self,
        scores: np.ndarray,
        texts: Sequence[str],
        encode: Encode,
        is_doubtful: np.ndarray | None = None,
    ) -> np.ndarray:
        """Changes the first head's scores in place, and returns them."""
        doubtful = np.flatnonzero(self.doubts(scores) if is_doubtful is None else is_doubtful)
        for start in track(range(0, len(doubtful), TEXTS_AT_ONCE), "Reading texts in context"):
            rows = doubtful[start : start + TEXTS_AT_ONCE]
            vectors = encode([texts[row] for row in rows.tolist()])
            changes = multiply_rows(vectors, self.weights, self.bias) - scores[rows]
            scores[rows] += self.share * changes * vectors.any(axis=1, keepdims=True)
        return scores

    def doubts(self, scores: np.ndarray) -> np.ndarray:
        if self.reads_all:
            return np.ones(len(scores), bool)
        if self.is_multilabel:
            margins = 2 * np.abs(scores).min(axis=1)
        else:
            margins = np.ptp(np.partition(scores, -2, axis=1)[:, -2:], axis=1)
        return (margins < self.margin) & (scores.max(axis=1) >= self.floor)
