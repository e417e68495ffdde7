"""A second opinion: SVMs on an encoder's vectors, for the texts left in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from ...core.progress import track
from ...core.threads import map_in_threads
from ...nn.kernels import multiply_rows
from ...vectors.remembering import Encode
from .kernel_svms import KernelSvms
from .solver import fit_svms

COST = 4.0
TEXTS_AT_ONCE, TEXTS_A_THREAD = 8192, 128
# A class that the first head puts further than this behind its best is past saving.
REACH = 0.8

_BIAS_INPUT = 0.3


class LinearSvms(NamedTuple):
    """For more texts than a matrix of kernel values can hold."""

    weights: np.ndarray  # (classes, width)
    bias: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray, targets: np.ndarray) -> Self:
        from scipy.sparse import csr_array

        # Some encoders put all texts in a narrow cone, so one cost suits them only after this.
        centre = vectors.mean(axis=0)
        spread = max(float(np.linalg.norm(vectors - centre) / np.sqrt(len(vectors))), 0.1)
        dense = np.pad((vectors - centre) / spread, [(0, 0), (0, 1)], constant_values=_BIAS_INPUT)
        fitted, _ = fit_svms(dense, csr_array((len(dense), 1), dtype=np.float32), targets, COST)
        weights = fitted[:, :-1] / spread
        return cls(weights, fitted[:, -1] * _BIAS_INPUT - weights @ centre - 1)

    def score(self, vectors: np.ndarray, is_wanted: np.ndarray) -> np.ndarray:
        return multiply_rows(vectors, self.weights, self.bias)


@dataclass(frozen=True)
class EncoderHead:
    svms: KernelSvms | LinearSvms
    reads_all: bool
    is_multilabel: bool
    share: float = 0.5  # of the revised scores
    # A text is in doubt if the first head's best score leads the next by less than this.
    margin: float = 0.3
    # One that scores below this for every class is off topic, and not in doubt.
    floor: float = -10.0

    def get_state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        settings = dict(vars(self))
        arrays = settings.pop("svms")._asdict()
        return settings, {f"encoder_{name}": array for name, array in arrays.items()}

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        """Takes its own out of the arrays."""
        kind = LinearSvms if "encoder_weights" in arrays else KernelSvms
        return cls(kind(*(arrays.pop(f"encoder_{name}") for name in kind._fields)), **settings)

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
            scores[rows] += self.share * self._find_changes(scores[rows], vectors)
        return scores

    def doubts(self, scores: np.ndarray) -> np.ndarray:
        if self.reads_all:
            return np.ones(len(scores), bool)
        return (self.measure_margins(scores) < self.margin) & (scores.max(axis=1) >= self.floor)

    def measure_margins(self, scores: np.ndarray) -> np.ndarray:
        if self.is_multilabel:
            return 2 * np.abs(scores).min(axis=1)
        return np.ptp(np.partition(scores, -2, axis=1)[:, -2:], axis=1)

    def _find_changes(self, scores: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        is_wanted = np.broadcast_to(vectors.any(axis=1, keepdims=True), scores.shape).copy()
        if isinstance(self.svms, KernelSvms) and not (self.reads_all or self.is_multilabel):
            is_wanted &= scores > scores.max(axis=1, keepdims=True) - REACH
        parts = [slice(at, at + TEXTS_A_THREAD) for at in range(0, len(scores), TEXTS_A_THREAD)]
        own = map_in_threads(lambda part: self.svms.score(vectors[part], is_wanted[part]), parts)
        return (np.concatenate(own) - scores) * is_wanted
