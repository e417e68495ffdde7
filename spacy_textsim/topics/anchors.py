"""The vectors of texts whose topics are known, by which other texts get theirs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..search.exact import search_exactly
from .topic import OTHER

VOTERS, FIT_NEIGHBOURS = 10, 3
MAX_SAVED, MIN_SAVED_A_TOPIC = 10_000, 10


def list_members(topics: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each topic that occurs, but for OTHER, with its positions."""
    order = np.argsort(topics, kind="stable")
    numbers, starts = np.unique(topics[order], return_index=True)
    for number, rows in zip(numbers.tolist(), np.split(order, starts[1:]), strict=False):
        if number != OTHER:
            yield number, rows


@dataclass(frozen=True, eq=False)
class Anchors:
    vectors: np.ndarray
    topics: np.ndarray
    floor: float = 0.0  # the cosine of unrelated texts, which is far above 0 for some encoders

    def assign(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each vector's topic by a vote of the nearest anchors, and its fit to that topic."""
        if not len(self.topics):
            return np.full(len(vectors), OTHER), np.zeros(len(vectors), np.float32)
        found = search_exactly(vectors, self.vectors, min(VOTERS, len(self.topics)))
        choices = self.topics[found.rows]
        # So steep that a text which was seen before gets the topic that it had.
        weights = (1.001 - self.rescale(found.scores)) ** -3
        votes = ((choices[:, :, None] == choices[:, None]) * weights[:, None]).sum(axis=2)
        topics = choices[np.arange(len(vectors)), votes.argmax(axis=1)]
        topics[~vectors.any(axis=1)] = OTHER
        return topics, self._measure_fits(vectors, topics, 0)

    def measure_own_fits(self) -> np.ndarray:
        """No anchor vouches for itself, so one that is alone in its topic has 0."""
        return self._measure_fits(self.vectors, self.topics, 1)

    def _measure_fits(self, vectors: np.ndarray, topics: np.ndarray, skipped: int) -> np.ndarray:
        """The mean cosine with the nearest anchors of each vector's topic."""
        fits = np.zeros(len(vectors), np.float32)
        for topic, rows in list_members(topics):
            own = self.vectors[self.topics == topic]
            if len(own) > skipped:
                found = search_exactly(vectors[rows], own, min(FIT_NEIGHBOURS + skipped, len(own)))
                fits[rows] = found.scores[:, skipped:].mean(axis=1)
        return self.rescale(fits)

    def rescale(self, cosines: np.ndarray) -> np.ndarray:
        return np.clip((cosines - self.floor) / (1 - self.floor), 0, 1)

    def add(self, vectors: np.ndarray, topics: np.ndarray) -> Self:
        """With those that have a topic. Past the limit, every topic is thinned alike."""
        vectors = np.vstack([self.vectors, vectors[topics != OTHER]])
        topics = np.append(self.topics, topics[topics != OTHER])
        is_kept = np.zeros(len(topics), bool)
        for _, rows in list_members(topics):
            is_kept[rows[: max(MIN_SAVED_A_TOPIC, len(rows) * MAX_SAVED // len(topics))]] = True
        return replace(self, vectors=vectors[is_kept], topics=topics[is_kept])
