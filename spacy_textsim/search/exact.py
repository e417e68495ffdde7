"""Exact nearest neighbours, a block of similarities at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..core.blas import ONE_BLAS_THREAD
from ..core.compiled import helper, kernel
from ..core.threads import map_in_threads

NO_ROW = -1
QUERY_BLOCK = 256
SCORES_PER_BLOCK = 1 << 19
# Limiting the threads of BLAS takes milliseconds, which fewer batches would not win back.
MIN_SHARED_BATCHES = 9
# Hits are inserted in order as they are found. For more than this, sorting all rows is quicker.
MAX_INSERTED = 1000


class Neighbours(NamedTuple):
    """(queries, k) each, best first. Places that are left over hold NO_ROW."""

    rows: np.ndarray
    scores: np.ndarray

    @classmethod
    def make_empty(cls, query_count: int, k: int, floors: np.ndarray | None) -> "Neighbours":
        scores = np.empty((query_count, k), np.float32)
        scores[:] = -np.inf if floors is None else floors[:, None]
        return cls(np.full((query_count, k), NO_ROW, np.int64), scores)


@helper
def offer(rows: np.ndarray, scores: np.ndarray, query: int, row: int, score: np.float32) -> None:
    """Keep the row if it is among the best. Of equal scores, the earlier row is the better."""
    place = last = rows.shape[1]
    while place and (score, -row) > (scores[query, place - 1], -rows[query, place - 1]):
        place -= 1
    if place < last:
        for later in range(last - 1, place, -1):
            rows[query, later] = rows[query, later - 1]
            scores[query, later] = scores[query, later - 1]
        rows[query, place], scores[query, place] = row, score


@kernel
def _offer_block(
    block: np.ndarray,
    first_row: int,
    query_groups: np.ndarray,
    row_groups: np.ndarray,
    rows: np.ndarray,
    scores: np.ndarray,
) -> None:
    for query in range(len(block)):
        worst = scores[query, -1]
        for column in range(block.shape[1]):
            score, row = block[query, column], first_row + column
            if score > worst and row_groups[row] == query_groups[query]:
                offer(rows, scores, query, row, score)
                worst = scores[query, -1]


def search_exactly(
    queries: np.ndarray,
    vectors: np.ndarray,
    k: int,
    *,
    floors: np.ndarray | None = None,
    query_groups: np.ndarray | None = None,
    row_groups: np.ndarray | None = None,
) -> Neighbours:
    """For each query, the k rows of its group with the largest dot products above its floor."""
    found = Neighbours.make_empty(len(queries), k, floors)
    groups = np.zeros(len(queries), np.int64) if query_groups is None else query_groups
    row_groups = np.zeros(len(vectors), np.int64) if row_groups is None else row_groups

    def search_batch(batch: slice) -> None:
        step = SCORES_PER_BLOCK // len(queries[batch])
        for first in range(0, len(vectors), step):
            block = queries[batch] @ vectors[first : first + step].T
            _offer_block(block, first, groups[batch], row_groups, *(part[batch] for part in found))

    share_queries(search_batch, len(queries), QUERY_BLOCK)
    return found


def take_best(scores: np.ndarray, k: int) -> Neighbours:
    """The columns of each row's k highest scores. One of minus infinity is never taken."""
    if k > MAX_INSERTED:
        columns = np.argsort(-scores, axis=1, kind="stable")[:, :k]
        best = np.take_along_axis(scores, columns, axis=1)
        return Neighbours(np.where(best > -np.inf, columns, NO_ROW), best)
    found = Neighbours.make_empty(len(scores), k, None)
    _offer_block(scores, 0, *(np.zeros(size, np.int64) for size in scores.shape), *found)
    return found


def share_queries(search_batch: Callable[[slice], None], count: int, size: int) -> None:
    """Batches run on our threads, which keep the cores busy between the matrix products too."""
    batches = [slice(start, start + size) for start in range(0, count, size)]
    if len(batches) < MIN_SHARED_BATCHES:
        for batch in batches:
            search_batch(batch)
        return
    with ONE_BLAS_THREAD:
        map_in_threads(search_batch, batches, "Searching")
