"""From a head's scores to probabilities, and to the choice of abstaining."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..core.calibration import fit_platt_scaling, fit_temperature, sigmoid, softmax
from ..core.errors import TextsimError

# What turns an SVM's scores into fair logits on most data. Held-out texts adjust it.
USUAL_SLOPE = 4.0
CURVE_POINTS = 200


@dataclass(frozen=True)
class Verdicts:
    is_multilabel: bool
    slope: float = USUAL_SLOPE
    offsets: list[float] = field(default_factory=lambda: [0.0])
    # From the held-out texts: quantiles of the right answers' scores, and (confidence, precision).
    right_scores: list[float] = field(default_factory=list)
    precisions: list[list[float]] = field(default_factory=list)

    @classmethod
    def calibrate(
        cls, scores: np.ndarray, targets: np.ndarray, sizes: np.ndarray, is_multilabel: bool
    ) -> "Verdicts":
        """`sizes` counts each class's training texts, since an SVM undersells a small class."""
        logits = USUAL_SLOPE * scores
        if is_multilabel:
            slope, offset = fit_platt_scaling(logits.ravel(), targets.ravel())
            return cls(is_multilabel, USUAL_SLOPE * slope, [offset])
        rarities = np.log(sizes.max() / np.maximum(sizes, 1))
        slope, lift = fit_temperature(logits, targets, rarities)
        return cls(is_multilabel, USUAL_SLOPE * slope, (lift * rarities).tolist())

    def add_thresholds(self, scores: np.ndarray, targets: np.ndarray) -> "Verdicts":
        probabilities = self.to_probabilities(scores)
        is_right = targets[np.arange(len(scores)), probabilities.argmax(axis=1)]
        shares = np.linspace(0, 1, CURVE_POINTS + 1)
        right = np.quantile(scores.max(axis=1)[is_right], shares) if is_right.any() else shares[:0]
        confidences = probabilities.max(axis=1)
        levels = np.quantile(confidences, shares[:-1], method="lower")
        curve = [[float(level), float(is_right[confidences >= level].mean())] for level in levels]
        return replace(self, right_scores=right.tolist(), precisions=curve)

    def to_probabilities(self, scores: np.ndarray) -> np.ndarray:
        logits = self.slope * scores + np.array(self.offsets, np.float32)
        return sigmoid(logits) if self.is_multilabel else softmax(logits)

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """Which classes each text gets, if it must have an answer."""
        if self.is_multilabel:
            return probabilities >= 0.5
        return np.arange(probabilities.shape[1]) == probabilities.argmax(axis=1)[:, None]

    def measure_likelihoods(self, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The log of the probability that each text's true labels get."""
        given = self.to_probabilities(scores)
        chances = np.where(targets, given, 1 - given if self.is_multilabel else 1)
        return np.log(np.maximum(chances, 1e-4)).sum(axis=1)

    def find_floor(self, abstention: float) -> float:
        """The score below which that share of the right held-out answers falls, or 0 if lower."""
        if not abstention or not self.right_scores:
            return -np.inf
        below, share = divmod(abstention * (len(self.right_scores) - 1), 1)
        lower, upper = self.right_scores[int(below) : int(below) + 2]
        return min(0.0, lower + share * (upper - lower))

    def find_confidence(self, min_precision: float) -> float:
        """The least confidence at which the held-out answers were that precise."""
        if not 0 <= min_precision <= 1:
            raise TextsimError(f"The least precision must be from 0 to 1, not {min_precision}.")
        if not self.precisions:
            raise TextsimError("No text was held out, so no precision is known. Train on more.")
        for number, (confidence, precision) in enumerate(self.precisions):
            if precision >= min_precision:
                return confidence if number else 0.0
        best = max(precision for _, precision in self.precisions)
        raise TextsimError(
            f"No threshold gave a precision of {min_precision} on the held-out texts. The best was "
            f"{best:.3f}. Ask for less, or train on more texts."
        )
