"""Held-out splits that keep near-duplicates on one side."""

from collections.abc import Sequence

import numpy as np

# A dev set is one fold in this many.
DEV_FOLDS = 10


def assign_folds(
    groups: np.ndarray, count: int, *, labels: Sequence | np.ndarray | None = None, seed: int = 0
) -> np.ndarray:
    """A fold from 0 to `count` - 1 for each row. Each label's groups are dealt out in turn."""
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    order = np.random.default_rng(seed).permutation(len(firsts))
    if labels is not None:
        order = order[np.argsort(np.asarray(labels)[firsts[order]], kind="stable")]
    return (np.argsort(order) % count)[numbers]


def choose_dev_rows(groups: np.ndarray, labels: np.ndarray, seed: int = 0) -> np.ndarray:
    """Whether each row is held out: one fold, and a group of any label too rare to be in it."""
    is_dev = assign_folds(groups, DEV_FOLDS, labels=labels, seed=seed) == 0
    for label in np.setdiff1d(labels, labels[is_dev]):
        is_dev |= groups == groups[labels == label][0]
    return is_dev
