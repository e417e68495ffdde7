"""Groups of vectors: many small k-means cells, merged while their members are neighbours."""

from typing import NamedTuple

import faiss
import numpy as np
from scipy import sparse

from .exact import search_exactly

NEIGHBOURS = 10
CELLS = 700
MAX_CHOSEN_GROUPS = 200
# Cells whose centres have this cosine are as linked as chance would make them, and each step
# above it multiplies that by e. Without this, the copies of a template would link to nothing else.
LINKING_COSINE, COSINE_STEP = 0.55, 0.13
# Two groups stay apart when they share under this part of their links.
MAX_SHARE = 0.1
# The part is smaller for more vectors, whose neighbours are nearer, and for fewer groups.
DENSE_VECTORS, MANY_GROUPS = 3000, 60
# They also stay apart when no pair has this many times the usual excess of links.
STANDING_OUT, MAX_EXCESS = 5, 2


class Communities(NamedTuple):
    groups: np.ndarray  # (vectors,)
    cells: np.ndarray  # (vectors,)
    cell_groups: np.ndarray  # (cells,)


def normalize(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-12))


def to_membership(groups: np.ndarray) -> sparse.csr_array:
    """(members, groups), with a 1 in each row."""
    return sparse.csr_array((np.ones(len(groups), np.float32), groups, np.arange(len(groups) + 1)))


def find_centres(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return normalize(to_membership(groups).T @ vectors)


def find_communities(vectors: np.ndarray, count: int | None, seed: int) -> Communities:
    """`vectors` are of length 1. Without a `count`, their links decide the number of groups."""
    links = _link_neighbours(vectors)
    cells = _cut_cells(normalize(links @ normalize(links @ vectors)), count or 0, seed)
    members, centres = to_membership(cells), find_centres(vectors, cells)
    cell_groups = _merge((members.T @ links @ members).toarray(), centres, len(vectors), count)
    groups = cell_groups[cells]
    # A vector at a cell's edge belongs where most of its neighbours are.
    votes = links @ to_membership(groups) + to_membership(groups)
    voted = votes.toarray().argmax(axis=1)
    keeps_every_group = len(np.unique(voted)) == cell_groups.max() + 1
    return Communities(voted if keeps_every_group or not count else groups, cells, cell_groups)


def _link_neighbours(vectors: np.ndarray) -> sparse.csr_array:
    """Nearer neighbours weigh more. Each vector's own link keeps smoothing from swapping two."""
    size = len(vectors)
    k = min(NEIGHBOURS, max(2, int(size**0.5)), size - 1) + 1
    found = search_exactly(vectors, vectors, k)
    weights = (found.scores > 0) / np.sqrt(np.arange(1, k + 1, dtype=np.float32))
    weights[:, 0] = 0.1
    links = sparse.csr_array(
        (weights.ravel(), found.rows.ravel(), np.arange(size + 1) * k), (size, size)
    )
    return links + links.T


def _cut_cells(vectors: np.ndarray, group_count: int, seed: int) -> np.ndarray:
    count = max(CELLS, 3 * group_count)
    if len(vectors) <= count:
        return np.arange(len(vectors))
    means = faiss.Kmeans(
        vectors.shape[1], count, niter=6, spherical=True, seed=seed, min_points_per_centroid=1
    )
    means.train(vectors)
    return np.unique(means.assign(vectors)[1], return_inverse=True)[1]


def _merge(links: np.ndarray, centres: np.ndarray, size: int, count: int | None) -> np.ndarray:
    """Join the two groups whose links most exceed chance, again and again. Gives each cell's."""
    degrees = links.sum(axis=1, dtype=np.float64)
    excess = links * degrees.sum() / np.outer(degrees, degrees)
    excess += np.exp((centres @ centres.T - LINKING_COSINE) / COSINE_STEP, dtype=np.float64)
    np.fill_diagonal(excess, -np.inf)
    groups = np.arange(len(links))
    for left in range(len(links), count or 1, -1):
        kept, gone = divmod(int(excess.argmax()), len(links))
        if count is None and left <= MAX_CHOSEN_GROUPS:
            alive = np.unique(groups)
            if _is_settled(excess[np.ix_(alive, alive)], degrees[alive], size):
                break
        pair = [kept, gone]
        excess[kept] = excess[:, kept] = np.average(excess[pair], axis=0, weights=degrees[pair])
        excess[gone] = excess[:, gone] = -np.inf
        degrees[kept] += degrees[gone]
        groups[groups == gone] = kept
    return np.unique(groups, return_inverse=True)[1]


def _is_settled(excess: np.ndarray, degrees: np.ndarray, size: int) -> bool:
    """Whether the most linked pair shares few of its links, or hardly more than other pairs do."""
    count, most = len(degrees), excess.max()
    share = MAX_SHARE * min(1, DENSE_VECTORS / size) ** 0.5 * min(1, count / MANY_GROUPS) ** 0.45
    pairs = np.isfinite(excess)
    usual = np.average(excess[pairs], weights=np.outer(degrees, degrees)[pairs])
    return bool(most / count < share or most < min(STANDING_OUT * usual, MAX_EXCESS))
