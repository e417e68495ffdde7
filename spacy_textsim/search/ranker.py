"""Finding an index's best rows, and keeping up with its changes at a cost that suits them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .entries import Entries
from .exact import NO_ROW, QUERY_BLOCK, Neighbours, share_queries
from .reader import Reader
from .segment import MIN_APPROXIMATE_ROWS, Segment
from .typos import mend_typos

if TYPE_CHECKING:
    from .approximate import Layout

# Fitting reads every row. Changed rows earn the right to it, so that a loop of small changes and
# searches takes linear time. Until then, new rows are weighed as the fitted ones were.
FREE_REFITTED_ROWS, REFITTED_PER_CHANGE = 20_000, 10

_SCORES_AT_ONCE = 1 << 24


class Ranker:
    """The first segment is the fitted one. Any others hold later rows, and get ever smaller."""

    def __init__(
        self, entries: Entries, reader: Reader, is_joined: bool, fitted: Segment | None = None
    ) -> None:
        self.entries, self.reader, self.is_joined = entries, reader, is_joined
        self._segments = [] if fitted is None else [fitted]
        self._fitted_at = self._counted_to = entries.change_count
        self._credit = FREE_REFITTED_ROWS

    def fit(self) -> Segment:
        """Drop the removed rows, and weigh all the others."""
        entries = self.entries
        if not self._segments or self._fitted_at != entries.change_count:
            layout: Layout | None = self._segments[0].layout if self._segments else None
            layout, self._segments = layout and layout.keep(~entries.is_removed), []
            entries.compact()
            texts = self._read(slice(None)) if self.is_joined else None
            self._segments = [Segment.fit(texts, entries.vectors, layout)]
            self._fitted_at = self._counted_to = entries.change_count
        return self._segments[0]

    def shed(self) -> None:
        """Free the removed rows once they are the most."""
        if 2 * len(self.entries) < len(self.entries.texts):
            self._segments = []
            self.entries.compact()

    def catch_up(self) -> None:
        """Call this before a search. It may renumber the rows."""
        entries, segments = self.entries, self._segments
        if segments and self._counted_to == entries.change_count:
            return
        self._credit += REFITTED_PER_CHANGE * (entries.change_count - self._counted_to)
        self._counted_to = entries.change_count
        if not segments or not len(segments[0]) or self._credit >= len(entries):
            self._credit = min(max(self._credit - len(entries), 0), FREE_REFITTED_ROWS)
            self.fit()
        elif (start := sum(map(len, segments))) < (stop := len(entries.vectors)):
            while len(segments) > 1 and len(segments[-1]) <= stop - start:
                start -= len(segments.pop())
            vectors, joiner = entries.vectors[start:], segments[0].joiner
            later = joiner and joiner.apply(self._read(slice(start, None)), vectors)
            segments.append(Segment(vectors, later))

    def find(
        self, queries: list[str], k: int, is_excluded: np.ndarray | None, exact: bool
    ) -> Neighbours:
        """k is at most the count of rows that are not excluded."""
        fitted, size = self._segments[0], len(self.entries.vectors)
        if fitted.joiner:
            postings = [one.joiner.postings for one in self._segments if one.joiner]
            queries = mend_typos(queries, postings, self.reader.table)
        vectors = self.reader.encode(queries)
        step = max(1, min(QUERY_BLOCK, _SCORES_AT_ONCE // size))
        if len(queries) <= step:
            return self._find_batch(queries, vectors, k, is_excluded, exact)
        found = Neighbours.make_empty(len(queries), k, None)
        for segment in self._segments:
            if not exact and len(segment) >= MIN_APPROXIMATE_ROWS:
                _ = segment.shortlister  # Else each thread would build its own.

        def find_batch(at: slice) -> None:
            part = self._find_batch(queries[at], vectors[at], k, is_excluded, exact)
            found.rows[at], found.scores[at] = part

        share_queries(find_batch, len(queries), step)
        return found

    def _find_batch(
        self,
        queries: Sequence[str],
        vectors: np.ndarray,
        k: int,
        is_excluded: np.ndarray | None,
        exact: bool,
    ) -> Neighbours:
        fitted = self._segments[0]
        asked = fitted.joiner.ask(queries, vectors) if fitted.joiner else vectors
        if len(self._segments) == 1:
            return fitted.find(asked, k, is_excluded, exact)
        parts, start = [], 0
        for segment in self._segments:
            excluded = None if is_excluded is None else is_excluded[start : start + len(segment)]
            rows, scores = segment.find(asked, k, excluded, exact)
            parts.append((np.where(rows == NO_ROW, NO_ROW, rows + start), scores))
            start += len(segment)
        rows, scores = map(np.hstack, zip(*parts, strict=True))
        order = np.argsort(-scores, axis=1, kind="stable")[:, :k]
        return Neighbours(*(np.take_along_axis(part, order, axis=1) for part in (rows, scores)))

    def _read(self, rows: slice) -> list[str]:
        return self.reader.cleaner.clean(self.entries.texts.open()[rows])
