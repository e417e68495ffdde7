"""Exact nearest neighbours, a block of similarities at a time."""

import numpy as np

from ..compiled import inlined, kernel

NO_ROW = -1
QUERY_BLOCK = 1024
ROW_BLOCK = 4096


def make_results(query_count: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Empty rows and scores. Each query's are kept best first."""
    shape = (query_count, k)
    return np.full(shape, NO_ROW, np.int64), np.full(shape, -np.inf, np.float32)


@inlined
def offer(rows: np.ndarray, scores: np.ndarray, query: int, row: int, score: float) -> None:
    """Keep the row if it is among the best. Of equal scores, the earlier row is the better."""
    place = rows.shape[1]
    while place and (score, -row) > (scores[query, place - 1], -rows[query, place - 1]):
        if place < rows.shape[1]:
            rows[query, place], scores[query, place] = rows[query, place - 1], scores[query, place - 1]
        place -= 1
    if place < rows.shape[1]:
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
    query_groups: np.ndarray,
    row_groups: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the k rows of its own group with the largest dot products."""
    rows, scores = make_results(len(queries), k)
    for start in range(0, len(queries), QUERY_BLOCK):
        batch = slice(start, start + QUERY_BLOCK)
        for first_row in range(0, len(vectors), ROW_BLOCK):
            block = queries[batch] @ vectors[first_row : first_row + ROW_BLOCK].T
            _offer_block(block, first_row, query_groups[batch], row_groups, rows[batch], scores[batch])
    return rows, scores
