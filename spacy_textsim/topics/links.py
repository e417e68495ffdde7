"""Links between texts that are neighbours by any of several measures, whose errors differ."""

import numpy as np
from scipy import linalg, sparse

from ..search.exact import search_exactly
from ..search.openmp import faiss, on_own_thread
from ..tables.weighted import normalize
from .space import Space, find_centres, find_directions

NEIGHBOURS = 14
BLAND_COST, MUTUAL_BONUS = 0.3, 2
# The directions that tell groups apart are learned from rough groups of about this size.
ROUGH_SIZE, MAX_ROUGH_GROUPS = 15, 300
TELLING_WIDTH, SHRINKAGE = 40, 0.1
# Fewer texts cannot teach what a word or a direction means.
MIN_TEACHING_TEXTS = 500


def link_texts(space: Space, seed: int) -> sparse.csr_array:
    vectors, _, wording = space
    links = link_neighbours(vectors)
    if len(vectors) < MIN_TEACHING_TEXTS:
        return links
    # Each word stands for the texts of this collection that hold it.
    usage = normalize(wording @ normalize(wording.T @ smooth(vectors, links)))
    usage = normalize(usage - usage.mean(axis=0) * usage.any(axis=1, keepdims=True))
    links = links + link_neighbours(usage)
    count = min(len(vectors) // ROUGH_SIZE, MAX_ROUGH_GROUPS)
    rough_groups = cut_cells(smooth(vectors, links), count, seed)
    return links + link_neighbours(discriminate(np.hstack([vectors, usage]), rough_groups))


def link_neighbours(vectors: np.ndarray) -> sparse.csr_array:
    """Symmetric. Near and mutual neighbours weigh more, and a link to itself weighs little."""
    size = len(vectors)
    k = min(NEIGHBOURS, max(2, int(size**0.5)), size - 1) + 1
    rows, scores = search_exactly(vectors, vectors, min(k + k // 2, size))
    # A bland text is near to very many, and would tie their groups together.
    blandness = scores[:, :k].mean(axis=1)
    order = np.argsort(BLAND_COST * blandness[rows] - scores, axis=1, kind="stable")[:, :k]
    rows, scores = (np.take_along_axis(part, order, axis=1) for part in (rows, scores))
    weights = (scores > 0) / np.sqrt(np.arange(1, k + 1, dtype=np.float32))
    weights[:, 0] = 0.1
    links = sparse.csr_array((weights.ravel(), rows.ravel(), np.arange(size + 1) * k), (size, size))
    # Among few texts, mutual neighbours are mere pairs.
    bonus = MUTUAL_BONUS * min(1, size / MIN_TEACHING_TEXTS)
    return links + links.T + bonus * (links * links.T).sqrt()


def smooth(vectors: np.ndarray, links: sparse.csr_array) -> np.ndarray:
    return normalize(links @ normalize(links @ vectors))


@on_own_thread
def cut_cells(vectors: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Each vector's k-means cell. No cell is empty."""
    if len(vectors) <= count:
        return np.arange(len(vectors))
    means = faiss.Kmeans(
        vectors.shape[1], count, niter=6, spherical=True, seed=seed, min_points_per_centroid=1
    )
    means.train(vectors)
    return np.unique(means.assign(vectors)[1], return_inverse=True)[1]


def discriminate(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Linear discriminant analysis: shrink the directions in which a group's members differ."""
    vectors = normalize(vectors)
    centres = find_centres(vectors, groups)[groups]
    gaps = vectors - centres * (vectors * centres).sum(axis=1, keepdims=True)
    spread = gaps.T @ gaps
    spread[np.diag_indices_from(spread)] += SHRINKAGE * spread.diagonal().mean() + 1e-6
    whitened = (vectors - vectors.mean(axis=0)) @ linalg.inv(linalg.cholesky(spread))
    return normalize(whitened @ find_directions(whitened, TELLING_WIDTH))
