"""Every text's group, from the groups of a sample."""

from typing import NamedTuple

import numpy as np

from ..core.progress import track
from ..tables.weighted import normalize
from .communities import Communities
from .space import TopicSpace, find_centres, to_membership

OTHER = -1
BATCH_SIZE = 8192


class Members(NamedTuple):
    groups: np.ndarray  # (texts,): OTHER for a text with no known word
    fits: np.ndarray  # (texts,): the cosine with the nearest cell of other texts
    typicality: np.ndarray  # (texts,): the cosine with its group's centre


def assign_members(
    space: TopicSpace, texts: list[str], sample: np.ndarray, vectors: np.ndarray, found: Communities
) -> Members:
    """`vectors` are those of the sample. The other texts join the group of the nearest cell."""
    cell_sums = to_membership(found.cells).T @ vectors
    cell_centres = normalize(cell_sums)
    centres = find_centres(cell_sums, found.cell_groups)
    members = Members(np.empty(len(texts), np.int64), *np.empty((2, len(texts)), np.float32))
    cosines = vectors @ cell_centres.T
    # A text must not vouch for itself.
    own_cells = normalize(cell_sums[found.cells] - vectors)
    cosines[np.arange(len(vectors)), found.cells] = (vectors * own_cells).sum(axis=1)
    members.groups[sample], members.fits[sample] = found.groups, cosines.max(axis=1)
    members.typicality[sample] = (vectors * centres[found.groups]).sum(axis=1)
    rest = np.setdiff1d(np.arange(len(texts)), sample)
    for start in track(range(0, len(rest), BATCH_SIZE), "Assigning topics"):
        rows = rest[start : start + BATCH_SIZE]
        batch = space.encode([texts[row] for row in rows.tolist()])
        cosines = batch @ cell_centres.T
        nearest = found.cell_groups[cosines.argmax(axis=1)]
        members.groups[rows] = np.where(batch.any(axis=1), nearest, OTHER)
        members.fits[rows] = cosines.max(axis=1)
        members.typicality[rows] = (batch * centres[nearest]).sum(axis=1)
    return members


def set_misfits_apart(members: Members, repeats: np.ndarray, min_fit: float, min_size: int) -> None:
    """A misfit is OTHER, unless it recurs so often that it is a group by itself."""
    is_usable = members.groups != OTHER
    is_misfit = is_usable & (members.fits < min_fit * members.fits[is_usable].mean())
    recurring = np.flatnonzero(is_misfit & (repeats >= min_size))
    first_free = members.groups.max() + 1
    members.groups[is_misfit] = OTHER
    members.groups[recurring] = first_free + np.arange(len(recurring))
