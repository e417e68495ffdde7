"""The nearest words to a vector, each of another family.

All sums are of integers, so no batch or machine changes them. That is why the clusters are not
faiss's, which the index uses.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.compiled import helper, kernel
from ..search.exact import search_exactly

# Up to this many words, every one is compared.
MIN_CLUSTERED_WORDS = 4096
WORDS_PER_CLUSTER = 80
PROBED_CLUSTERS = 24
_ROUNDS = 4


class Clusters(NamedTuple):
    """Words in the order of their clusters: an inverted file."""

    centres: np.ndarray  # (clusters, width), float32 that holds integers
    bounds: np.ndarray  # (clusters + 1,)
    words: np.ndarray  # (words,): positions in the caller's list
    rows: np.ndarray  # (words, width), int8
    scales: np.ndarray  # (words,): one over each row's length


def _round_rows(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors as integers of one scale, whose products BLAS adds exactly."""
    scale = min(2000.0, 25 * vectors.shape[1] ** 0.5)
    return np.clip(np.rint(vectors * np.float32(scale)), -127, 127)


def build_clusters(vectors: np.ndarray, exact: bool) -> Clusters:
    """A few rounds of spherical k-means, from evenly spaced words."""
    from scipy.sparse import csr_array

    rows = _round_rows(vectors)
    count = 1 if exact or len(rows) <= MIN_CLUSTERED_WORDS else len(rows) // WORDS_PER_CLUSTER
    centres, owners = np.zeros((1, rows.shape[1]), np.float32), np.zeros(len(rows), np.int64)
    if count > 1:
        centres = rows[np.linspace(0, len(rows) - 1, count).astype(int)]
        for _ in range(_ROUNDS):
            members = (search_exactly(rows, centres, 1).rows.ravel(), np.arange(len(rows)))
            sums = csr_array((np.ones(len(rows), np.float32), members), (count, len(rows))) @ rows
            centres = _round_rows(sums / np.maximum(np.linalg.norm(sums, axis=1)[:, None], 1))
        owners = search_exactly(rows, centres, 1).rows.ravel()
    words = np.argsort(owners, kind="stable")
    bounds = np.searchsorted(owners[words], np.arange(count + 1))
    scales = 1 / np.maximum(np.linalg.norm(rows[words], axis=1), 1)
    return Clusters(centres, bounds, words, rows[words].astype(np.int8), scales)


def find_nearest(
    clusters: Clusters,
    vectors: np.ndarray,
    families: np.ndarray,
    barred: Sequence[list[int]],
    k: int,
    floor: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each vector's k nearest words, their cosines, and how many there are.

    They are of different families, and of none in the vector's `barred` list.
    """
    queries = _round_rows(vectors)
    probes = search_exactly(queries, clusters.centres, min(PROBED_CLUSTERS, len(clusters.centres)))
    bounds = np.cumsum([0, *map(len, barred)])
    flat = np.array([family for listed in barred for family in listed], np.int64)
    return _search(
        clusters, queries.astype(np.int16), probes.rows, families, flat, bounds, k, floor
    )


@helper
def _multiply(rows: np.ndarray, row: int, queries: np.ndarray, query: int) -> np.int32:
    total = np.int32(0)
    for at in range(rows.shape[1]):
        total = np.int32(total + np.int32(rows[row, at]) * np.int32(queries[query, at]))
    return total


@helper
def _insert(
    items: np.ndarray, scores: np.ndarray, place: int, item: int, score: np.float32
) -> None:
    """Overwrite `place` in a list that is sorted by falling score, and keep it sorted."""
    while place and scores[place - 1] < score:
        items[place], scores[place] = items[place - 1], scores[place - 1]
        place -= 1
    items[place], scores[place] = item, score


@kernel
def _search(
    clusters: Clusters,
    queries: np.ndarray,
    probes: np.ndarray,
    families: np.ndarray,
    barred: np.ndarray,
    barred_bounds: np.ndarray,
    k: int,
    floor: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    _, bounds, words, rows, scales = clusters
    found = np.zeros((len(queries), k), np.int64)
    cosines = np.zeros((len(queries), k), np.float32)
    counts = np.zeros(len(queries), np.int64)
    # Per family: 0, or 1 if it is in the list, or 2 if it is barred.
    states = np.zeros(len(families), np.int8)
    for query in range(len(queries)):
        squares = _multiply(queries, query, queries, query)
        if not squares:
            continue
        scale = np.float32(1 / np.sqrt(squares))
        own = barred[barred_bounds[query] : barred_bounds[query + 1]]
        states[own] = 2
        best, scores, count, least = found[query], cosines[query], 0, np.float32(floor)
        for probe in probes[query]:
            for row in range(bounds[probe], bounds[probe + 1]):
                score = np.float32(_multiply(rows, row, queries, query)) * scales[row] * scale
                if score < least or states[families[words[row]]] == 2:
                    continue
                family = families[words[row]]
                place = 0
                if states[family]:
                    while families[best[place]] != family:
                        place += 1
                    if score <= scores[place]:
                        continue
                elif count < k:
                    place, count = count, count + 1
                else:
                    place = k - 1
                    states[families[best[place]]] = 0
                states[family] = 1
                _insert(best, scores, place, words[row], score)
                if count == k:
                    least = scores[k - 1]
        counts[query] = count
        states[own] = 0
        states[families[best[:count]]] = 0
    return found, cosines, counts
