"""The variance factor of CwVW-SIF (section 2 of the paper), and the word weights made from it."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...tables.hashes import MISSING, build_map, find_values
from ...tables.splitter import Words

# Keeps a word that tells nothing from weighing nothing.
VARIANCE_FLOOR = 0.01

_ROWS_AT_ONCE = 32


def iterate_rows(matrix: Any) -> Iterator[np.ndarray]:
    """A sparse matrix's rows as dense ones. Taking them one at a time is slow."""
    for start in range(0, matrix.shape[0], _ROWS_AT_ONCE):
        yield from matrix[start : start + _ROWS_AT_ONCE].toarray()


def measure_variance(frequencies: np.ndarray, sizes: np.ndarray, pseudo_count: float) -> np.ndarray:
    """Var(w) from 0 to 2, given each class's document frequencies as sparse (classes, words).

    Over all pairs of classes, the largest sum((X - mean)^2) / mean^2 is that of the largest and the
    smallest share. Each share is drawn to the overall one by `pseudo_count` occurrences.
    """
    overall = np.maximum(frequencies.sum(axis=0), 1) / sizes.sum()
    least, most = np.full(len(overall), np.inf), np.zeros(len(overall))
    present = np.flatnonzero(sizes)
    for counts, size in zip(iterate_rows(frequencies[present]), sizes[present], strict=True):
        shares = (counts + pseudo_count) / (size + pseudo_count / overall)
        least, most = np.minimum(least, shares), np.maximum(most, shares)
    return 2 * np.square((most - least) / np.maximum(most + least, 1e-30))


def soften(variances: np.ndarray, power: float) -> np.ndarray:
    return ((variances + VARIANCE_FLOOR) / (2 + VARIANCE_FLOOR)) ** power


@dataclass(frozen=True)
class WordScores:
    """The training words, from the lowest VW to the highest."""

    hashes: np.ndarray
    variances: np.ndarray
    variance_weights: np.ndarray
    cut: int
    power: float

    @cached_property
    def _ranks(self) -> np.ndarray:
        return build_map(self.hashes, np.arange(len(self.hashes)))

    @cached_property
    def _weights(self) -> np.ndarray:
        """By rank. The last serves the words that training did not see."""
        weights = soften(np.append(self.variances, 0), self.power).astype(np.float32)
        weights[: self.cut] = 0
        return weights

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.hashes.tobytes() + self._weights.tobytes()).hexdigest()[:16]

    @cached_property
    def hard(self) -> "WordScores":
        return replace(self, power=0)

    def rank(self, words: Words) -> np.ndarray:
        return find_values(self._ranks, words.hashes)

    def is_cut(self, ranks: np.ndarray) -> np.ndarray:
        return (ranks != MISSING) & (ranks < self.cut)

    def weigh(self, words: Words) -> np.ndarray:
        """Each word's weight. A text that would lose all its words keeps them all."""
        if not (self.cut or self.power):
            return np.ones(len(words.hashes), np.float32)
        weights = self._weights[self.rank(words)]
        if self.cut:
            owners = words.list_owners()
            weights[np.bincount(owners, weights, len(words.ranges))[owners] == 0] = 1
        return weights
