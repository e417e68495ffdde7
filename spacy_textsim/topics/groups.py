"""Broad groups over the narrow topics."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage

from ..tables.weighted import normalize

GROUPS = 10
# A new topic joins the group of a saved topic whose centre is this near.
MIN_COSINE = 0.35


def find_groups(centres: np.ndarray, count: int) -> np.ndarray:
    """Each topic's group by Ward's method, numbered as they first occur."""
    if len(centres) < 2:
        return np.zeros(len(centres), int)
    return cut_tree(linkage(normalize(centres), "ward"), max(1, count)).ravel()


def place_topics(centres: np.ndarray, saved_groups: list[str]) -> list[str | int]:
    """For each topic after the saved ones, a saved group's name or a new group's number.

    `centres` are less their collection's mean, and the saved topics' come first.
    """
    saved, added = np.split(normalize(centres), [len(saved_groups)])
    if not saved_groups:
        return find_groups(added, min(GROUPS, (len(added) + 1) // 2)).tolist()
    cosines = added @ saved.T
    places: list[str | int] = [saved_groups[nearest] for nearest in cosines.argmax(axis=1)]
    (far,) = (cosines.max(axis=1) < MIN_COSINE).nonzero()
    count = round(GROUPS * len(far) / len(centres))
    for topic, group in zip(far, find_groups(added[far], min(count, len(far))), strict=True):
        places[topic] = int(group)
    return places
