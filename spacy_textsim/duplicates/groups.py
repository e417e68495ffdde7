"""From verified pairs to groups in which every row was verified against the earliest."""

from collections.abc import Callable

import numpy as np

from ..core.compiled import kernel

KEPT = -1
# Each round can only join groups further, so stopping early loses recall and never precision.
MAX_ROUNDS = 10


class Verdicts:
    """The score of every pair that was tried. A pair is (later row, earlier row)."""

    def __init__(
        self, score: Callable[[np.ndarray], np.ndarray], threshold: float, row_count: int
    ) -> None:
        self._score, self.threshold, self.row_count = score, threshold, row_count
        self.pairs = np.empty((0, 2), np.int64)
        self.scores = np.empty(0, np.float32)

    def add(self, pairs: np.ndarray) -> bool:
        """Score the pairs that are new, in either order. Returns whether any passed."""
        new = list_distinct(pairs, self.row_count)
        new = new[mark_new(new, self.pairs, self.row_count)]
        scores = self._score(new)
        self.record(new, scores)
        return bool((scores >= self.threshold).any())

    def record(self, pairs: np.ndarray, scores: np.ndarray) -> None:
        self.pairs = np.concatenate([self.pairs, pairs])
        self.scores = np.concatenate([self.scores, scores])

    def assign(self) -> tuple[np.ndarray, np.ndarray]:
        """For each row in turn, the kept row that it passed best against, and that score."""
        passed = self.scores >= self.threshold
        pairs, scores = self.pairs[passed], self.scores[passed]
        order = order_by_preference(pairs, scores)
        duplicate_of, best = np.full(self.row_count, KEPT), np.zeros(self.row_count, np.float32)
        _assign_in_order(pairs[order], scores[order], duplicate_of, best)
        return duplicate_of, best

    def follow_chains(self) -> None:
        """A row that passed against a duplicate is tried against that one's kept row too."""
        passed = self.pairs[self.scores >= self.threshold]
        self.add(np.column_stack([np.arange(self.row_count), find_origins(passed, self.row_count)]))
        for _ in range(MAX_ROUNDS):
            duplicate_of, _ = self.assign()
            roots = find_roots(duplicate_of)
            pairs = self.pairs[self.scores >= self.threshold]
            pairs = pairs[roots[pairs[:, 0]] != roots[pairs[:, 1]]]
            with_other_root = np.column_stack([pairs.ravel(), roots[pairs[:, ::-1]].ravel()])
            if not self.add(np.concatenate([with_other_root, roots[pairs]])):
                return


def find_roots(pointers: np.ndarray) -> np.ndarray:
    """The kept row of each row's group: the one it points to, or itself."""
    return np.where(pointers == KEPT, np.arange(len(pointers)), pointers)


def list_distinct(pairs: np.ndarray, row_count: int) -> np.ndarray:
    """Each pair of two different rows once, as (later, earlier)."""
    later, earlier = pairs.max(axis=1), pairs.min(axis=1)
    keys = np.sort((later * row_count + earlier)[later != earlier])
    return np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], max(row_count, 1)))


def mark_new(pairs: np.ndarray, known: np.ndarray, row_count: int) -> np.ndarray:
    """`np.isin` would first hash all the known ones, which takes many times as long."""
    keys, known_keys = pairs @ [row_count, 1], np.sort(known @ [row_count, 1])
    return np.append(known_keys, -1)[known_keys.searchsorted(keys)] != keys


def order_by_preference(pairs: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """By later row, and for each its best partner first. Of equals, the earlier is the better."""
    return np.lexsort((pairs[:, 1], -scores, pairs[:, 0]))


def find_origins(pairs: np.ndarray, row_count: int) -> np.ndarray:
    """For each row, the earliest that a chain of pairs leads to."""
    origins = np.arange(row_count)
    while ((ends := origins[pairs])[:, 0] != ends[:, 1]).any():
        np.minimum.at(origins, ends.max(axis=1), ends.min(axis=1))
        while (origins != origins[origins]).any():
            origins = origins[origins]
    return origins


@kernel
def _assign_in_order(
    pairs: np.ndarray, scores: np.ndarray, duplicate_of: np.ndarray, best: np.ndarray
) -> None:
    for pair in range(len(pairs)):
        later, earlier = pairs[pair, 0], pairs[pair, 1]
        if duplicate_of[later] == KEPT and duplicate_of[earlier] == KEPT:
            duplicate_of[later], best[later] = earlier, scores[pair]
