"""How good a scorer's probabilities are."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.training import Example

CALIBRATION_BINS = 10


def measure_calibration_error(gold: np.ndarray, predicted: np.ndarray) -> float:
    """The mean gap between probability and outcome, over ten bins of equal width."""
    bins = np.minimum(predicted * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, predicted - gold)).sum() / len(gold))


def measure_pairs(gold: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """Graded labels count as paraphrases from 0.5, except in the correlation and calibration."""
    from scipy.stats import spearmanr
    from sklearn.metrics import f1_score, roc_auc_score

    is_same, is_accepted = gold >= 0.5, predicted >= 0.5
    varies = np.ptp(gold) > 0 and np.ptp(predicted) > 0
    return {
        "accuracy": float(np.mean(is_same == is_accepted)),
        "f": float(f1_score(is_same, is_accepted, zero_division=0)),
        "auc": float(roc_auc_score(is_same, predicted)) if 0 < is_same.mean() < 1 else 0.5,
        "spearman": float(spearmanr(gold, predicted).statistic) if varies else 0.0,
        "calibration_error": measure_calibration_error(gold, predicted),
    }


def score_examples(examples: Iterable[Example], label: str) -> dict[str, Any]:
    rows = [
        (example.reference.cats[label], example.predicted.cats[label])
        for example in examples
        if label in example.reference.cats and label in example.predicted.cats
    ]
    if not rows:
        return {}
    measures = measure_pairs(*np.array(rows).T)
    return {f"{label.lower()}_{name}": value for name, value in measures.items()}
