"""A run of an index's rows, made ready to be searched."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from .exact import MAX_INSERTED, NO_ROW, Neighbours, take_best
from .joined import Asked, Joiner, join_all, join_listed
from .spread import MAX_BLOCK_ROWS

if TYPE_CHECKING:
    from .approximate import Layout, Shortlister

# Among fewer rows than this, search is exact.
MIN_APPROXIMATE_ROWS = 50_000
# The cells to scan, and the rows to list for each hit. A row may be listed twice.
PROBES, LISTED_PER_HIT = 20, 8
# The joined score departs from the cosine, so it needs more of both.
JOINED_WIDENING = 2
SPELT_PER_HIT, MIN_HITS = 3, 10

_ROWS_PER_GROUP, _MAX_GROUPS = 1000, 1000


@dataclass
class Segment:
    vectors: np.ndarray
    joiner: Joiner | None  # None for the plain cosine
    layout: "Layout | None" = None

    @classmethod
    def fit(cls, texts: Sequence[str] | None, vectors: np.ndarray, layout: "Layout | None") -> Self:
        """Without texts, for the plain cosine. `layout` is an earlier one, of the first rows."""
        segment = cls(vectors, None, layout)
        if texts is not None:
            segment.joiner = Joiner.fit(texts, vectors, segment._group_rows())
        return segment

    def __len__(self) -> int:
        return len(self.vectors)

    def complete_layout(self) -> "Layout | None":
        if len(self) < MIN_APPROXIMATE_ROWS:
            return None
        from .approximate import fit_layout

        if self.layout is None or self.layout.is_outgrown(len(self)):
            self.layout = fit_layout(self.vectors, to_keep=True)
        self.layout = self.layout.cover(self.vectors)
        return self.layout

    def find(
        self, queries: np.ndarray | Asked, k: int, is_excluded: np.ndarray | None, exact: bool
    ) -> Neighbours:
        """Queries are vectors for the plain cosine. Places that are left over hold NO_ROW."""
        count = len(self) - (0 if is_excluded is None else int(np.count_nonzero(is_excluded)))
        if exact or count < MIN_APPROXIMATE_ROWS or k > MAX_INSERTED:
            return self._find_exactly(queries, k, is_excluded)
        is_excluded = self._no_rows if is_excluded is None else is_excluded
        # The fewer rows a filter leaves, the further the search has to look.
        hits, widening = max(k, MIN_HITS), len(self) / count
        widening *= JOINED_WIDENING if self.joiner else 1
        probes = int(PROBES * widening * (hits / MIN_HITS) ** 0.5)
        vectors = queries.vectors if isinstance(queries, Asked) else queries
        listed = self.shortlister.list_rows(vectors, probes, int(LISTED_PER_HIT * hits * widening))
        # The rows that pass a filter may all lie far from a query.
        if count < len(self) and ((listed != NO_ROW) & ~is_excluded[listed]).sum(1).min() < 2 * k:
            return self._find_exactly(queries, k, is_excluded)
        found = Neighbours.make_empty(len(vectors), k, None)
        if self.joiner and isinstance(queries, Asked):
            spelt = Neighbours.make_empty(len(vectors), SPELT_PER_HIT * hits, None)
            joining = self.joiner.prepare(queries)
            join_listed(joining, vectors, self.vectors, listed, is_excluded, found, spelt)
        else:
            from .approximate import rank_listed

            rank_listed(vectors, self.vectors, listed, is_excluded, *found)
        if NO_ROW in found.rows[:, -1].tolist():
            return self._find_exactly(queries, k, is_excluded)
        return found

    def _find_exactly(
        self, queries: np.ndarray | Asked, k: int, is_excluded: np.ndarray | None
    ) -> Neighbours:
        vectors = queries.vectors if isinstance(queries, Asked) else queries
        rows = np.arange(len(self)) if is_excluded is None else np.flatnonzero(~is_excluded)
        if 4 * len(rows) < len(self):
            scores = vectors @ self.vectors[rows].T
        else:
            scores = vectors @ self.vectors.T
            scores = scores if is_excluded is None else scores.take(rows, axis=1)
        if self.joiner and isinstance(queries, Asked):
            join_all(self.joiner.prepare(queries), rows, scores)
        columns, best = take_best(scores, max(1, min(k, len(rows))))
        return Neighbours(np.append(rows, NO_ROW)[columns], best)

    def _group_rows(self) -> list[np.ndarray]:
        """Like rows together, so that each finds its closest without a search of all."""
        if len(self) <= MAX_BLOCK_ROWS:
            return [np.arange(len(self))]
        from .approximate import find_cells, fit_centroids, list_members

        count = min(len(self) // _ROWS_PER_GROUP, _MAX_GROUPS)
        sample = np.ascontiguousarray(self.vectors[:: len(self) // (50 * count)])
        centroids = fit_centroids(sample, count)
        return list_members(find_cells(self.vectors, centroids))

    @cached_property
    def shortlister(self) -> "Shortlister":
        from .approximate import Shortlister

        layout = self.complete_layout()
        assert layout
        return Shortlister(layout, self.vectors)

    @cached_property
    def _no_rows(self) -> np.ndarray:
        return np.zeros(len(self), bool)
