"""A sample's vectors, adapted to it, in which its texts are compared with each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from ..tables.table import Table
from ..tables.weighted import normalize
from .view import ENCODER_WEIGHT, View

WIDTH = 128
# Only this many pieces of each text are counted, to bound the memory.
MAX_PIECES = 200
# A piece that is in this share of the texts has its weight halved.
COMMON_SHARE = 0.4
# With few texts, their mean is a topic's and not their common ground, so less of it is removed.
TEXTS_FOR_HALF_THE_MEAN = 20


class Space(NamedTuple):
    """Three descriptions of the same texts."""

    vectors: np.ndarray  # weighted for the collection, along its principal directions, of length 1
    full: np.ndarray  # in all directions, less the mean
    wording: sparse.csr_array  # the weights of words and word pairs


def to_membership(groups: np.ndarray) -> sparse.csr_array:
    """(members, groups), with a 1 in each row."""
    return sparse.csr_array((np.ones(len(groups), np.float32), groups, np.arange(len(groups) + 1)))


def find_centres(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return normalize(to_membership(groups).T @ vectors)


def find_directions(centred: np.ndarray, width: int) -> np.ndarray:
    """The principal ones, as columns."""
    return linalg.eigh(centred.T @ centred, driver="evd")[1][:, ::-1][:, :width].copy()


def find_means(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    sizes = np.bincount(groups).clip(1).astype(np.float32)
    return to_membership(groups).T @ vectors / sizes[:, None]


def find_mean(vectors: np.ndarray) -> np.ndarray:
    return vectors.sum(axis=0) / np.float32(len(vectors) + TEXTS_FOR_HALF_THE_MEAN)


def centre(vectors: np.ndarray) -> np.ndarray:
    return vectors - find_mean(vectors)


def make_space(view: View, texts: Sequence[str], vectors: np.ndarray) -> Space:
    """`vectors` are the view's for these texts."""
    table = view.table
    words = table.splitter.split(texts, by_word=False)
    ids = [words.get_ids(text)[:MAX_PIECES] for text in range(len(texts))]
    own = (
        vectors if view.is_named else table.replace(table.rows, _reweigh(table, ids)).encode(texts)
    )
    reduced = _reduce(centre(own))
    if view.is_joined:
        encoded = normalize(centre(normalize(vectors[:, table.width :])))
        reduced = _reduce(np.hstack([reduced, ENCODER_WEIGHT * encoded]))
    return Space(reduced, centre(vectors), _weigh_wording(ids))


def _reduce(centred: np.ndarray) -> np.ndarray:
    return normalize(centred @ find_directions(centred, WIDTH))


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
