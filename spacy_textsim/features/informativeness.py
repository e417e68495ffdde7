"""How well one feature tells paraphrases from other pairs, by the measures of Glazkova (2020).

Each function takes the feature's values on paraphrases and on other pairs.
"""

import math

import numpy as np

INTERVALS = 10


def measure_q1(paraphrases: np.ndarray, others: np.ndarray) -> float:
    """The share of paraphrases among the pairs that have a binary feature; NaN if none has."""
    found = np.count_nonzero(paraphrases)
    total = found + np.count_nonzero(others)
    return float(found / total) if total else math.nan


def measure_q2(paraphrases: np.ndarray) -> float:
    """The share of the paraphrases that have a binary feature."""
    return float(np.count_nonzero(paraphrases) / len(paraphrases))


def accumulate_frequencies(
    paraphrases: np.ndarray, others: np.ndarray, intervals: int = INTERVALS
) -> tuple[np.ndarray, np.ndarray]:
    """The edges of equal intervals over all values, and each class's share up to each edge."""
    edges = np.histogram_bin_edges(np.concatenate([paraphrases, others], dtype=float), intervals)
    shares = [np.histogram(values, edges)[0] / len(values) for values in (paraphrases, others)]
    return edges, np.pad(np.cumsum(shares, axis=1), [(0, 0), (1, 0)])


def measure_cumulative_gap(
    paraphrases: np.ndarray, others: np.ndarray, intervals: int = INTERVALS
) -> float:
    """The largest gap between the classes' cumulative frequencies: 1 if a cut parts them."""
    _, shares = accumulate_frequencies(paraphrases, others, intervals)
    return float(np.abs(shares[0] - shares[1]).max())
