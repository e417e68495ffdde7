"""The vectors that topics are found in."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..tables.table import Table
from ..tables.weighted import normalize
from ..vectors.remembering import Encode

WIDTH = 128
# Only this many pieces of each text are counted, to bound the memory.
MAX_PIECES = 200
# A piece that is in this share of the texts has its weight halved.
COMMON_SHARE = 0.4
# With few texts, their mean is a topic's and not their common ground, so less of it is removed.
TEXTS_FOR_HALF_THE_MEAN = 20
ENCODER_WEIGHT = 1.5


def to_membership(groups: np.ndarray) -> sparse.csr_array:
    """(members, groups), with a 1 in each row."""
    return sparse.csr_array((np.ones(len(groups), np.float32), groups, np.arange(len(groups) + 1)))


def find_centres(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return normalize(to_membership(groups).T @ vectors)


def find_directions(centred: np.ndarray, width: int) -> np.ndarray:
    """The principal ones, as columns."""
    return np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :width].copy()


def join_views(vectors: np.ndarray, encoded: np.ndarray) -> np.ndarray:
    """A sample's vectors in a `TopicSpace` and those of the embedded encoder, as one space."""
    mean = encoded.sum(axis=0) / np.float32(len(encoded) + TEXTS_FOR_HALF_THE_MEAN)
    joined = np.hstack([vectors, ENCODER_WEIGHT * normalize(encoded - mean)])
    return normalize(joined @ find_directions(joined, WIDTH))


class TopicSpace:
    """The table, weighted for one collection, less the mean, along the principal directions.

    A named encoder, given as `encode`, takes the place of the table's rows.
    """

    def __init__(self, table: Table, sample: Sequence[str], encode: Encode | None = None) -> None:
        words = table.splitter.split(sample, by_word=False)
        ids = [words.get_ids(text)[:MAX_PIECES] for text in range(len(sample))]
        self.wording = _weigh_wording(ids)
        self._encode = encode or table.replace(table.rows, _reweigh(table, ids)).encode
        vectors = self._encode(sample)
        self.mean = vectors.sum(axis=0) / np.float32(len(sample) + TEXTS_FOR_HALF_THE_MEAN)
        vectors -= self.mean
        self.directions = find_directions(vectors, WIDTH)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Rows of length 1, or 0 for a text with no known word."""
        vectors = self._encode(texts)
        vectors -= self.mean * vectors.any(axis=1, keepdims=True)
        return normalize(vectors @ self.directions)


def _reweigh(table: Table, ids: list[np.ndarray]) -> np.ndarray:
    """Less weight for what most texts hold, and for rare words, which are often mere names."""
    size, held = len(table.weights), np.concatenate(list(map(np.unique, ids)))
    shares = np.bincount(held, minlength=size) / (len(ids) + TEXTS_FOR_HALF_THE_MEAN)
    lengths = np.abs(table.weights)
    if len(table.rows) == size:  # Hashed rows are not one a word.
        lengths = lengths * np.sqrt(np.einsum("ij,ij->i", table.rows, table.rows, dtype=np.float32))
    return table.weights / np.sqrt(np.maximum(lengths, 1e-12)) / (1 + shares / COMMON_SHARE)


def _weigh_wording(ids: list[np.ndarray]) -> sparse.csr_array:
    """(texts, pieces and pairs of pieces): the inverse document frequencies of those that recur."""
    pieces = np.concatenate(ids).astype(np.int64)
    texts = np.repeat(np.arange(len(ids)), list(map(len, ids)))
    inside = texts[1:] == texts[:-1]
    pairs = ((pieces[:-1] + 1) << 32 | pieces[1:])[inside]
    columns = np.unique(np.append(pieces, pairs), return_inverse=True)[1]
    holds = sparse.csr_array(
        (np.ones(len(columns), bool), (np.append(texts, texts[1:][inside]), columns))
    )
    counts = np.bincount(holds.indices)
    weights = ((counts > 1) * (1 + np.log(len(ids) / counts))).astype(np.float32)
    return sparse.csr_array((weights[holds.indices], holds.indices, holds.indptr))
