"""Approximate nearest neighbours: faiss draws up a short list, and exact scores rank it."""

from typing import Any

import numpy as np

from ..compiled import kernel
from .exact import NO_ROW, offer

# Below this many rows, exact search is about as fast.
MIN_ROWS = 30_000

ROWS_PER_CELL = 250
CODE_WIDTH = 128
_TRAINING_ROWS_PER_CELL = 24


@kernel
def _rank_exactly(
    queries: np.ndarray, vectors: np.ndarray, listed: np.ndarray, groups: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    rows = np.full((len(queries), k), NO_ROW)
    scores = np.full((len(queries), k), -np.inf, np.float32)
    for query in range(len(queries)):
        for row in listed[query]:
            if row == NO_ROW or groups[row]:
                continue
            score = np.float32(0)
            for column in range(vectors.shape[1]):
                score += queries[query, column] * vectors[row, column]
            offer(rows, scores, query, row, score)
    return rows, scores


class Shortlister:
    """An inverted file of 4-bit product codes, which faiss scans in SIMD registers."""

    def __init__(self, index: Any) -> None:
        self.index = index

    def __len__(self) -> int:
        return self.index.ntotal

    @classmethod
    def train(cls, vectors: np.ndarray) -> "Shortlister":
        raise NotImplementedError
