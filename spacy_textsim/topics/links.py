"""Links between texts that are neighbours in any of three views, which err in different ways."""

import numpy as np
from scipy import sparse

from ..search.exact import search_exactly
from ..search.openmp import faiss, on_own_thread
from ..tables.weighted import normalize
from .space import find_centres, find_directions

NEIGHBOURS = 10
# The directions that tell groups apart are learned from rough groups of about this size.
ROUGH_SIZE, MAX_ROUGH_GROUPS = 15, 300
TELLING_WIDTH, SHRINKAGE = 40, 0.1
# Fewer texts cannot teach what a word or a direction means.
MIN_TEACHING_TEXTS = 500


def link_texts(vectors: np.ndarray, wording: sparse.csr_array, seed: int) -> sparse.csr_array:
    """`wording` holds the weights of each text's words and word pairs."""
    links = link_neighbours(vectors)
    if len(vectors) < MIN_TEACHING_TEXTS:
        return links
    # Each word stands for the texts of this collection that hold it.
    usage = normalize(wording @ normalize(wording.T @ smooth(vectors, links)))
    usage = normalize(usage - usage.mean(axis=0) * usage.any(axis=1, keepdims=True))
    links = links + link_neighbours(usage)
    count = min(len(vectors) // ROUGH_SIZE, MAX_ROUGH_GROUPS)
    rough_groups = cut_cells(smooth(vectors, links), count, seed)
    return links + link_neighbours(_discriminate(np.hstack([vectors, usage]), rough_groups))


def link_neighbours(vectors: np.ndarray) -> sparse.csr_array:
    """Symmetric. Nearer neighbours weigh more, and a vector's link to itself weighs little."""
    size = len(vectors)
    k = min(NEIGHBOURS, max(2, int(size**0.5)), size - 1) + 1
    found = search_exactly(vectors, vectors, k)
    weights = (found.scores > 0) / np.sqrt(np.arange(1, k + 1, dtype=np.float32))
    weights[:, 0] = 0.1
    row_starts = np.arange(size + 1) * k
    links = sparse.csr_array((weights.ravel(), found.rows.ravel(), row_starts), (size, size))
    return links + links.T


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


def _discriminate(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Linear discriminant analysis: shrink the directions in which a group's members differ."""
    vectors = normalize(vectors)
    centres = find_centres(vectors, groups)[groups]
    gaps = vectors - centres * (vectors * centres).sum(axis=1, keepdims=True)
    spreads, directions = np.linalg.eigh(gaps.T @ gaps)
    spreads = np.maximum(spreads, 0) + SHRINKAGE * spreads.mean() + 1e-6
    whitened = (vectors - vectors.mean(axis=0)) @ (directions / np.sqrt(spreads))
    return normalize(whitened @ find_directions(whitened, TELLING_WIDTH))
