"""Held-out splits that keep near-duplicates on one side."""

from collections.abc import Iterable, Sequence

import numpy as np


def number_copies(texts: Iterable[str]) -> np.ndarray:
    """A group number for each text, which only its exact copies share."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(text, len(numbers)) for text in texts])


def draw_groups(groups: np.ndarray, share: float, labels: np.ndarray, seed: int) -> np.ndarray:
    """Which rows to hold out: that share of the groups, and if it can be some of each label."""
    count = groups.max() + 1
    ranks = np.random.default_rng(seed).permutation(count)[groups]
    by_label = [ranks[labels == label] for label in np.unique(labels)]
    is_held = (ranks < round(share * count)) | np.isin(ranks, [own.min() for own in by_label])
    return is_held & ~np.isin(ranks, [own.max() for own in by_label])


def assign_folds(
    groups: np.ndarray, count: int, *, labels: Sequence | np.ndarray | None = None, seed: int = 0
) -> np.ndarray:
    """A fold from 0 to `count` - 1 for each row. Each label's groups are dealt out in turn."""
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    order = np.random.default_rng(seed).permutation(len(firsts))
    if labels is not None:
        order = order[np.argsort(np.asarray(labels)[firsts[order]], kind="stable")]
    return (np.argsort(order) % count)[numbers]
