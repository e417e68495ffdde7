"""Groups of vectors: many small k-means cells, merged while their members are neighbours."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .topic_links import cut_cells, smooth
from .topic_space import find_centres, to_membership

CELLS = 1000
MAX_CHOSEN_GROUPS = 200
# Cells whose centres have this cosine are as linked as chance would make them, and each step
# above it multiplies that by e. Without this, the copies of a template would link to nothing else.
LINKING_COSINE, COSINE_STEP = 0.55, 0.13
# Two groups stay apart when they share under this part of their links.
MAX_SHARE = 0.125
# The part is smaller for more vectors, whose neighbours are nearer, and for fewer groups.
DENSE_VECTORS, MANY_GROUPS = 3000, 60
# They also stay apart when no pair has this many times the usual excess of links.
STANDING_OUT, MAX_EXCESS = 5, 2


class Communities(NamedTuple):
    groups: np.ndarray  # (vectors,)
    cells: np.ndarray  # (vectors,)
    cell_groups: np.ndarray  # (cells,)


def find_communities(
    vectors: np.ndarray, links: sparse.csr_array, count: int | None, seed: int
) -> Communities:
    """`vectors` are of length 1. Without a `count`, their links decide the number of groups."""
    cells = cut_cells(smooth(vectors, links), max(CELLS, 3 * (count or 0)), seed)
    members, centres = to_membership(cells), find_centres(vectors, cells)
    cell_groups = _merge((members.T @ links @ members).toarray(), centres, len(vectors), count)
    groups = cell_groups[cells]
    # A vector at a cell's edge belongs where most of its neighbours are.
    votes = links @ to_membership(groups) + to_membership(groups)
    voted = votes.toarray().argmax(axis=1)
    keeps_every_group = len(np.unique(voted)) == cell_groups.max() + 1
    return Communities(voted if keeps_every_group or not count else groups, cells, cell_groups)


def _merge(links: np.ndarray, centres: np.ndarray, size: int, count: int | None) -> np.ndarray:
    """Join the two groups whose links most exceed chance, again and again. Gives each cell's."""
    degrees = links.sum(axis=1, dtype=np.float64)
    excess = links * degrees.sum() / np.outer(degrees, degrees)
    excess += np.exp((centres @ centres.T - LINKING_COSINE) / COSINE_STEP, dtype=np.float64)
    np.fill_diagonal(excess, -np.inf)
    groups, partners = np.arange(len(links)), excess.argmax(axis=1)
    for left in range(len(links), count or 1, -1):
        kept = excess[np.arange(len(links)), partners].argmax()
        gone = partners[kept]
        if count is None and left <= MAX_CHOSEN_GROUPS:
            alive = np.unique(groups)
            if _is_settled(excess[np.ix_(alive, alive)], degrees[alive], size):
                break
        pair = [kept, gone]
        excess[kept] = excess[:, kept] = np.average(excess[pair], axis=0, weights=degrees[pair])
        excess[gone] = excess[:, gone] = -np.inf
        degrees[kept] += degrees[gone]
        groups[groups == gone] = kept
        # An average exceeds neither of its parts, so the other groups keep their best partners.
        bereft = np.flatnonzero(
            ((partners == kept) | (partners == gone)) & (groups == np.arange(len(links)))
        )
        partners[bereft] = excess[bereft].argmax(axis=1)
    return np.unique(groups, return_inverse=True)[1]


def _is_settled(excess: np.ndarray, degrees: np.ndarray, size: int) -> bool:
    """Whether the most linked pair shares few of its links, or hardly more than other pairs do."""
    count, most = len(degrees), excess.max()
    share = MAX_SHARE * min(1, DENSE_VECTORS / size) ** 0.7 * min(1, count / MANY_GROUPS) ** 0.6
    pairs = np.isfinite(excess)
    usual = np.average(excess[pairs], weights=np.outer(degrees, degrees)[pairs])
    return bool(most / count < share or most < min(STANDING_OUT * usual, MAX_EXCESS))
