"""Shards of like texts, each small enough for one worker, learned from a sample."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from .approximate import fit_centroids
from .exact import search_exactly

# A row also goes to the shards whose centres are nearly as close as its own.
BORDER = 1.2
# The most shards that a row goes to, at the first split and at those of oversized shards.
COPIES = (4, 2, 2)
OVERSIZED = 2


class Places(NamedTuple):
    positions: np.ndarray  # a row is listed once for each of its shards
    shards: np.ndarray
    is_home: np.ndarray  # true in one of them, the nearest


@dataclass(frozen=True)
class _Leaf:
    """One shard, or several for rows that k-means cannot part, which are dealt out by hash."""

    shards: list[int]

    def place(self, vectors: np.ndarray, keys: np.ndarray) -> Places:
        shards = np.array(self.shards)[keys % len(self.shards)]
        return Places(np.arange(len(keys)), shards, np.ones(len(keys), bool))


@dataclass(frozen=True)
class _Split:
    centroids: np.ndarray
    copies: int
    children: list["_Leaf | _Split"]

    def place(self, vectors: np.ndarray, keys: np.ndarray) -> Places:
        placed = []
        for child, (chosen, is_home) in zip(
            self.children, _divide(vectors, self.centroids, self.copies), strict=True
        ):
            positions, shards, is_home_below = child.place(vectors[chosen], keys[chosen])
            placed.append((chosen[positions], shards, is_home[positions] & is_home_below))
        return _join(placed)


def _divide(
    vectors: np.ndarray, centroids: np.ndarray, copies: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each centroid, its rows, and whether it is their nearest."""
    nearest, cosines = search_exactly(vectors, centroids, min(copies, len(centroids)))
    distances = 1 - cosines
    is_near = distances < BORDER * distances[:, :1]
    is_near[:, 0] = True
    positions, ranks = np.nonzero(is_near)
    order = np.argsort(nearest[is_near], kind="stable")
    ends = np.cumsum(np.bincount(nearest[is_near], minlength=len(centroids)))
    return ((positions[part], ranks[part] == 0) for part in np.split(order, ends[:-1]))


def _join(placed: list) -> Places:
    return Places(*map(np.concatenate, zip(*placed, strict=True)))


def _grow(sample: np.ndarray, room: float, numbers: Iterator[int], splits: int) -> _Leaf | _Split:
    if len(sample) <= OVERSIZED * room:
        return _Leaf([next(numbers)])
    if splits < len(COPIES):
        copies = COPIES[splits]
        growth = 1 + copies / 2  # about what the copies make of the rows
        centroids = fit_centroids(sample, min(math.ceil(growth * len(sample) / room), len(sample)))
        parts = [chosen for chosen, _ in _divide(sample, centroids, copies)]
        if max(map(len, parts)) < len(sample):
            children = [_grow(sample[part], room, numbers, splits + 1) for part in parts]
            return _Split(centroids, copies, children)
    return _Leaf([next(numbers) for _ in range(math.ceil(len(sample) / room))])


class Sharding:
    """Only rows of one group are compared, so a small group goes whole to a shard, by its hash.
    The rows of large groups go by their vectors. Rows and groups are given as hashes.
    """

    def __init__(self, vectors: np.ndarray, groups: np.ndarray, room: float) -> None:
        """`room` is how many rows of this sample stand for a full shard."""
        values, sizes = np.unique(groups, return_counts=True)
        self._large_groups = values[sizes > room / 2]
        is_large, numbers = np.isin(groups, self._large_groups), count()
        large = vectors if is_large.all() else vectors[is_large]  # A copy may not fit a worker.
        self._by_vector = _grow(large, room, numbers, 0) if len(large) else _Leaf([0])
        self.divides_groups = self._by_vector != _Leaf([0])
        # The first shard also takes the small groups if the sample shows none.
        hashed = [next(numbers) for _ in range(math.ceil(np.sum(~is_large) / room))]
        self._by_group = _Leaf(hashed or [0])
        self.count = max(next(numbers), 1)

    def place(self, vectors: np.ndarray, rows: np.ndarray, groups: np.ndarray) -> Places:
        is_large, placed = np.isin(groups, self._large_groups), []
        for node, keys, mask in (
            (self._by_vector, rows, is_large),
            (self._by_group, groups, ~is_large),
        ):
            positions, shards, is_home = node.place(vectors[mask], keys[mask])
            placed.append((np.flatnonzero(mask)[positions], shards, is_home))
        return _join(placed)
