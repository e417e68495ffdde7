"""Groups of vectors: many small k-means cells, merged while their members are neighbours."""

import numpy as np
from scipy import sparse

from ..core.compiled import helper, kernel
from ..tables.weighted import normalize
from .links import MIN_TEACHING_TEXTS, cut_cells, discriminate, link_neighbours, link_texts, smooth
from .space import Space, find_centres, to_membership

CELLS = 1000
MAX_CHOSEN_GROUPS = 200
# Cells whose centres have this cosine are as linked as chance would make them, and each step
# above it multiplies that by e. Without this, the copies of a template would link to nothing else.
LINKING_COSINE, COSINE_STEP = 0.55, 0.13
# Two groups stay apart when they share under this part of their links.
MAX_SHARE = 0.125
# The part is smaller for more vectors, whose neighbours are nearer, and for fewer groups.
DENSE_VECTORS, MANY_GROUPS = 4200, 60
# They also stay apart when no pair has this many times the usual excess of links.
STANDING_OUT, MAX_EXCESS = 5, 2
SETTLING_ROUNDS, CENTRE_WEIGHT = 3, 4


def cluster(space: Space, count: int | None, seed: int) -> np.ndarray:
    """Each text's group. A first grouping shows in which directions to look again."""
    links = link_texts(space, seed)
    if len(space.vectors) >= MIN_TEACHING_TEXTS:
        first = find_communities(space.vectors, links, None, seed)
        links = links + link_neighbours(discriminate(space.full, first))
    return find_communities(space.vectors, links, count, seed)


def find_communities(
    vectors: np.ndarray, links: sparse.csr_array, count: int | None, seed: int
) -> np.ndarray:
    """`vectors` are of length 1. Without a `count`, their links decide the number of groups."""
    cells = cut_cells(smooth(vectors, links), max(CELLS, 3 * (count or 0)), seed)
    members, centres = to_membership(cells), find_centres(vectors, cells)
    groups = _merge((members.T @ links @ members).toarray(), centres, len(vectors), count)[cells]
    for _ in range(SETTLING_ROUNDS):
        settled = _settle(vectors, links, groups)
        if count and settled.max() < groups.max():
            break
        groups = settled
    return groups


def _settle(vectors: np.ndarray, links: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """A vector at a cell's edge belongs where its neighbours are and the centre is near."""
    members = to_membership(groups)
    votes, sums = (links @ members).toarray(), members.T @ vectors
    cosines = vectors @ normalize(sums).T
    # A vector must not vouch for itself.
    cosines[np.arange(len(groups)), groups] = (vectors * normalize(sums[groups] - vectors)).sum(1)
    scores = np.log(votes / votes.sum(axis=1, keepdims=True) + 0.02) + CENTRE_WEIGHT * cosines
    return np.unique(scores.argmax(axis=1), return_inverse=True)[1]


def _merge(links: np.ndarray, centres: np.ndarray, size: int, count: int | None) -> np.ndarray:
    """Join the two groups whose links most exceed chance, again and again. Gives each cell's."""
    degrees = links.sum(axis=1, dtype=np.float64)
    excess = links * degrees.sum() / np.outer(degrees, degrees)
    excess += np.exp((centres @ centres.T - LINKING_COSINE) / COSINE_STEP, dtype=np.float64)
    np.fill_diagonal(excess, -np.inf)
    groups = _merge_pairs(excess, degrees, size, count or 0)
    return np.unique(groups, return_inverse=True)[1]


@kernel
def _merge_pairs(excess: np.ndarray, degrees: np.ndarray, size: int, count: int) -> np.ndarray:
    """The first `left` of `alive` are the groups that remain. A `count` of 0 is none."""
    groups, alive = np.arange(len(degrees)), np.arange(len(degrees))
    partners, bests = np.empty(len(degrees), np.int64), np.empty(len(degrees))
    for group in alive:
        partners[group], bests[group] = _find_best(excess[group], alive)
    for left in range(len(degrees), max(count, 1), -1):
        kept, most = _find_best(bests, alive[:left])
        may_stop = not count and left <= MAX_CHOSEN_GROUPS
        if may_stop and _is_settled(excess, degrees, alive[:left], most, size):
            break
        gone = partners[kept]
        joint = degrees[kept] + degrees[gone]
        for place in range(left - 1):
            other = alive[place] = alive[place + (alive[place] >= gone)]
            total = excess[kept, other] * degrees[kept] + excess[gone, other] * degrees[gone]
            excess[kept, other] = excess[other, kept] = total / joint
        degrees[kept] = joint
        for cell in range(len(groups)):
            groups[cell] = kept if groups[cell] == gone else groups[cell]
        # An average exceeds neither of its parts, so the other groups keep their best partners.
        for group in alive[: left - 1]:
            if partners[group] in (kept, gone):
                partners[group], bests[group] = _find_best(excess[group], alive[: left - 1])
    return groups


@helper
def _find_best(values: np.ndarray, places: np.ndarray) -> tuple[int, float]:
    best = places[0]
    for place in places:
        if values[place] > values[best]:
            best = place
    return best, values[best]


@helper
def _is_settled(
    excess: np.ndarray, degrees: np.ndarray, alive: np.ndarray, most: float, size: int
) -> bool:
    """Whether the most linked pair shares few of its links, or hardly more than other pairs do."""
    count, total, weight = len(alive), 0.0, 0.0
    share = MAX_SHARE * min(1, DENSE_VECTORS / size) ** 0.7 * min(1, count / MANY_GROUPS) ** 0.6
    for place in range(count):
        for earlier in range(place):
            one, other = alive[place], alive[earlier]
            total += excess[one, other] * degrees[one] * degrees[other]
            weight += degrees[one] * degrees[other]
    return most / count < share or most < min(STANDING_OUT * total / weight, MAX_EXCESS)
