"""An inverted index of terms, which gives the cosine of two spellings."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..core.compiled import helper
from ..core.threads import map_in_threads
from ..pairs.likely.spelling import rate_rarities
from ..tables.splitter import measure_lengths
from ..tables.table import cut_batches
from .terms import Spelt, list_terms, mark_firsts, split_entries

# A term that more texts have than both of these says little and is slow to look up.
COMMON_COUNT, COMMON_SHARE = 2000, 0.02


class Postings(NamedTuple):
    terms: np.ndarray  # sorted
    weights: np.ndarray  # of each term: its rarity, or 0 for a common one
    bounds: np.ndarray  # (terms + 1,): where each one's rows start. A common term has none.
    rows: np.ndarray
    scales: np.ndarray  # for each row, 1 over the length of its terms' weights

    @classmethod
    def build(cls, texts: Sequence[str], weighed_by: "Postings | None" = None) -> Self:
        def list_batch(batch: slice) -> np.ndarray:
            return list_terms(texts[batch]) + np.uint64(batch.start)

        batches = cut_batches(measure_lengths(texts))
        entries = np.concatenate([np.empty(0, np.uint64), *map_in_threads(list_batch, batches)])
        entries.sort()
        terms, rows = split_entries(entries)
        del entries
        starts = np.flatnonzero(mark_firsts(terms))
        terms, counts = terms[starts], np.diff(starts, append=len(rows))
        if weighed_by is None:
            is_rare = counts <= max(COMMON_COUNT, COMMON_SHARE * len(texts))
            weights = (rate_rarities(counts, len(texts)) * is_rare).astype(np.float32)
        else:
            weights = weighed_by.weigh(terms)
        rows, counts = rows[np.repeat(weights > 0, counts)], counts * (weights > 0)
        squares = np.bincount(rows, np.repeat(weights**2, counts), len(texts))
        scales = 1 / np.sqrt(squares.clip(1e-9), dtype=np.float32)
        return cls(terms, weights, np.append(0, counts.cumsum()), rows, scales)

    def find(self, terms: np.ndarray) -> np.ndarray:
        """Each term's place, or -1."""
        if not len(self.terms):
            return np.full(len(terms), -1)
        places = self.terms.searchsorted(terms)
        return np.where(self.terms.take(places, mode="clip") == terms, places, -1)

    def weigh(self, terms: np.ndarray) -> np.ndarray:
        """A term that no text has is as rare as any."""
        places, weights = self.find(terms), np.ones(len(terms), np.float32)
        weights[places >= 0] = self.weights[places[places >= 0]]
        return weights

    def look_up(self, spelt: Spelt | None, query_count: int) -> "Matching":
        if spelt is None:
            none = self.bounds[:0]
            return Matching(np.zeros(query_count + 1, int), none, none, self.weights[:0], self.rows)
        places = self.find(spelt.terms)
        found = np.flatnonzero(places >= 0)
        found = found[spelt.queries[found].argsort(kind="stable")]
        bounds = spelt.queries[found].searchsorted(np.arange(query_count + 1))
        places = places[found]
        gains = spelt.weights[found] * self.weights[places]
        return Matching(bounds, self.bounds[places], self.bounds[places + 1], gains, self.rows)


class Matching(NamedTuple):
    """For each term of each query, its stretch of `rows` and the product of its weights."""

    bounds: np.ndarray  # (queries + 1,)
    starts: np.ndarray
    stops: np.ndarray
    gains: np.ndarray
    rows: np.ndarray


@helper
def add_gains(matching: Matching, query: int, sums: np.ndarray) -> None:
    for term in range(matching.bounds[query], matching.bounds[query + 1]):
        gain = matching.gains[term]
        for row in matching.rows[matching.starts[term] : matching.stops[term]]:
            sums[row] += gain


@helper
def keep_best_gains(matching: Matching, query: int, bests: np.ndarray) -> None:
    for term in range(matching.bounds[query], matching.bounds[query + 1]):
        gain = matching.gains[term]
        for row in matching.rows[matching.starts[term] : matching.stops[term]]:
            bests[row] = max(bests[row], gain)
