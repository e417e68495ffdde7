"""The vectors that topics are found in."""

from collections.abc import Sequence

import numpy as np

from ..tables.table import Table
from .communities import normalize

WIDTH = 128
# A piece that is in this share of the texts has its weight halved.
COMMON_SHARE = 0.4
# With few texts, their mean is a topic's and not their common ground, so less of it is removed.
TEXTS_FOR_HALF_THE_MEAN = 20


class TopicSpace:
    """The table, weighted for one collection, less the mean, along the principal directions."""

    def __init__(self, table: Table, sample: Sequence[str]) -> None:
        self.table = table.replace(table.rows, _reweigh(table, sample))
        vectors = self.table.encode(sample)
        self.mean = vectors.sum(axis=0) / np.float32(len(sample) + TEXTS_FOR_HALF_THE_MEAN)
        vectors -= self.mean
        self.directions = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :WIDTH].copy()

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Rows of length 1, or 0 for a text with no known word."""
        vectors = self.table.encode(texts)
        vectors -= self.mean * vectors.any(axis=1, keepdims=True)
        return normalize(vectors @ self.directions)


def _reweigh(table: Table, texts: Sequence[str]) -> np.ndarray:
    """Less weight for what most texts hold, and for rare words, which are often mere names."""
    words, size = table.splitter.split(texts, by_word=False), len(table.weights)
    held = np.concatenate([np.unique(words.get_ids(text)) for text in range(len(texts))])
    shares = np.bincount(held, minlength=size) / (len(texts) + TEXTS_FOR_HALF_THE_MEAN)
    lengths = np.abs(table.weights)
    if len(table.rows) == size:  # Hashed rows are not one a word.
        lengths = lengths * np.sqrt(np.einsum("ij,ij->i", table.rows, table.rows, dtype=np.float32))
    return table.weights / np.sqrt(np.maximum(lengths, 1e-12)) / (1 + shares / COMMON_SHARE)
