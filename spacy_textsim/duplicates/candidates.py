"""The pairs of rows that are worth verifying: each row with its nearest neighbours."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.progress import track
from ..search.exact import NO_ROW, Neighbours, search_exactly
from ..tables.weighted import multiply_pairs
from .repeats import find_runs
from .wording import hash_numbers

NEIGHBOURS, LIKELY_NEIGHBOURS = 4, 8
# Exact search is chosen while it makes at most this many comparisons for each text.
MAX_EXACT_COMPARISONS = 8000
# Small groups are searched together, about this many rows at a time.
BLOCK_ROWS = 1024
PROBES = 20

_LOWEST_FLOOR, _MEANING_MARGIN = 0.62, 0.08
_SHORT_TEXT_WORDS = 12


def choose_floors(word_counts: np.ndarray) -> np.ndarray:
    """The least cosine of a candidate. Long texts on one subject are close, duplicates or not."""
    shortness = np.sqrt(_SHORT_TEXT_WORDS / np.maximum(word_counts, _SHORT_TEXT_WORDS))
    return (1 - (1 - _LOWEST_FLOOR) * shortness).astype(np.float32)


@dataclass(frozen=True)
class CandidateSearch:
    """The arrays have a value for each text."""

    encode: Callable[[np.ndarray], np.ndarray]  # gives the vectors of some rows
    encode_meanings: Callable[[np.ndarray], np.ndarray]  # the same, without their spelling
    texts: Sequence[str]
    groups: np.ndarray
    floors: np.ndarray
    sure_floors: np.ndarray
    is_query: np.ndarray
    is_target: np.ndarray
    targets_search_elsewhere: bool = False  # as the copies at a shard's border do

    def find_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a query's row and a target's in its group, and which may be sure duplicates."""
        rows = np.flatnonzero(self.is_query | self.is_target)
        blocks = track(list(_cut_blocks(rows, self.groups[rows])), "Finding candidates")
        found = np.concatenate([np.empty((0, 3), np.int64), *map(self._search_block, blocks)])
        return found[:, :2], found[:, 2] > 0

    def mark_crowded(self, pairs: np.ndarray) -> np.ndarray:
        return np.bincount(pairs[:, 0], minlength=len(self.texts)) >= NEIGHBOURS

    def find_crowded_out(self, pairs: np.ndarray) -> np.ndarray:
        """A template's rows fill one another's places, so they look again among equal numbers."""
        is_crowded = self.mark_crowded(pairs)
        if not is_crowded.any():
            return pairs[:0]
        keys = hash_numbers(self.texts)
        groups, is_query = find_runs(keys, self.groups).firsts, is_crowded & (keys != 0)
        is_target = self.is_target & np.isin(groups, groups[is_query])
        roles = {"groups": groups, "is_query": is_query, "is_target": is_target}
        pairs, is_close = replace(self.narrow(), **roles).find_pairs()
        return pairs[is_close]

    def narrow(self) -> "CandidateSearch":
        """For the second look, which seeks only what may be a sure duplicate."""
        return replace(self, floors=self.sure_floors)

    def _search_block(self, rows: np.ndarray) -> np.ndarray:
        # Mere targets first and mere queries last, so that both are slices of one array.
        rows = rows[np.argsort(self.is_query[rows] * 1 - self.is_target[rows], kind="stable")]
        targets = slice(None, self.is_target[rows].sum())
        queries = slice(len(rows) - self.is_query[rows].sum(), None)
        vectors, query_rows = self.encode(rows), rows[queries]
        found, cosines = self._search(vectors[queries], vectors[targets], query_rows, rows[targets])
        is_pair = (found != NO_ROW) & (rows[found] != query_rows[:, None])
        del vectors
        at, _ = is_pair.nonzero()
        ones, others, floors = at + queries.start, found[is_pair], self.sure_floors[query_rows[at]]
        is_near = is_pair.cumsum(1)[is_pair] <= NEIGHBOURS
        is_close = is_near & (cosines[is_pair] > floors)
        # A rewording may be spelt quite differently, so its meaning alone can make it close.
        meanings, doubtful = self.encode_meanings(rows), np.flatnonzero(is_near & ~is_close)
        products = multiply_pairs(meanings, ones[doubtful], others[doubtful])
        is_close[doubtful] = products > floors[doubtful] + _MEANING_MARGIN
        return np.column_stack([rows[ones], rows[others], is_close])

    def _search(
        self, queries: np.ndarray, targets: np.ndarray, query_rows: np.ndarray, rows: np.ndarray
    ) -> Neighbours:
        k, floors = LIKELY_NEIGHBOURS + 1, self.floors[query_rows]  # A query may find itself.
        copies = len(targets) - len(queries) if self.targets_search_elsewhere else 0
        text_count = len(queries) + len(targets) - 7 * copies // 8  # Copies are cheap to index.
        if len(queries) * len(targets) <= MAX_EXACT_COMPARISONS * text_count:
            groups = {"query_groups": self.groups[query_rows], "row_groups": self.groups[rows]}
            return search_exactly(queries, targets, k, floors=floors, **groups)
        from ..search.approximate import Shortlister, fit_layout

        # Within one file, each pair has two chances to be found.
        is_mutual = self.is_query[rows[0]] or self.targets_search_elsewhere
        probes = PROBES if is_mutual else 4 * PROBES
        shortlister = Shortlister(fit_layout(targets), targets)
        return shortlister.search(queries, targets, k, probes=probes, floors=floors)


def _cut_blocks(rows: np.ndarray, groups: np.ndarray) -> Iterator[np.ndarray]:
    """Whole groups. A large one is alone in its block."""
    order = np.argsort(groups, kind="stable")
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    opens_block = (np.diff(starts // BLOCK_ROWS, prepend=0) > 0) | (sizes > BLOCK_ROWS)
    return (block for block in np.split(rows[order], starts[opens_block]) if len(block) > 1)
