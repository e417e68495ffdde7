"""The default score: the cosines of meaning and of spelling, joined."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..core.compiled import helper, kernel
from .codes import list_codes
from .exact import NO_ROW, Neighbours, offer
from .postings import Matching, Postings, add_gains, keep_best_gains
from .spread import damp, describe_rows, fit_damping
from .terms import Spelt, list_terms, split_entries

# Spelling's share of a score, for a query of words and for one that is all code.
SPELLING_SHARE, CODE_SHARE = 0.3, 0.9
CROWDING_WEIGHT = 1.8

_SKIPPED_ROWS = 64


class Asked(NamedTuple):
    vectors: np.ndarray  # the product with a row's vector, times its scale, is their damped cosine
    spelt: Spelt
    codes: Spelt | None
    shares: np.ndarray


class Joining(NamedTuple):
    """All that the kernels need to score some queries against some rows."""

    terms: Matching
    codes: Matching
    shares: np.ndarray
    spelling_scales: np.ndarray
    meaning_scales: np.ndarray
    handicaps: np.ndarray


class Joiner(NamedTuple):
    """What the score needs to know of some rows, beyond their vectors."""

    postings: Postings
    damping: np.ndarray
    scales: np.ndarray
    # A text with close neighbours is close to many queries too, so its odds are divided by this.
    handicaps: np.ndarray

    @classmethod
    def fit(cls, texts: Sequence[str], vectors: np.ndarray, groups: list[np.ndarray]) -> Self:
        damping = fit_damping(vectors)
        scales, crowding = describe_rows(vectors, damping, groups)
        handicaps = 1 + CROWDING_WEIGHT * crowding
        handicaps *= len(texts) / max(handicaps.sum(), 1)
        return cls(Postings.build(texts), damping, scales, handicaps)

    def apply(self, texts: Sequence[str], vectors: np.ndarray) -> "Joiner":
        """For later rows, which are weighed as these were."""
        _, scales = damp(vectors, self.damping)
        postings = Postings.build(texts, self.postings)
        return Joiner(postings, self.damping, scales, np.ones_like(scales))

    def ask(self, queries: Sequence[str], vectors: np.ndarray) -> Asked:
        terms, owners = split_entries(list_terms(queries))
        weights = self.postings.weigh(terms)
        total = np.bincount(owners, weights**2, len(queries)) + 1e-9
        coded = np.bincount(owners, weights**2 * (terms & 1), len(queries)) / total
        shares = (SPELLING_SHARE + (CODE_SHARE - SPELLING_SHARE) * coded**2) * (total > 1e-9)
        shares[~vectors.any(axis=1)] = 1
        weights /= np.sqrt(total)[owners]
        damped, _ = damp(vectors, self.damping)
        spelt = Spelt(terms, owners, weights)
        return Asked(damped, spelt, list_codes(queries), shares.astype(np.float32))

    def prepare(self, asked: Asked) -> Joining:
        postings, count = self.postings, len(asked.shares)
        matchings = postings.look_up(asked.spelt, count), postings.look_up(asked.codes, count)
        return Joining(*matchings, asked.shares, postings.scales, self.scales, self.handicaps)


@helper
def _spell(joining: Joining, query: int, sums: np.ndarray, pulls: np.ndarray) -> None:
    """Both start as zeros, and are used for one query after another."""
    for row in range(len(sums) if query else 0):
        sums[row] = 0
    if query and joining.codes.bounds[query - 1] < joining.codes.bounds[query]:
        for row in range(len(pulls)):
            pulls[row] = 0
    add_gains(joining.terms, query, sums)
    keep_best_gains(joining.codes, query, pulls)


@helper
def _list_spelt(
    scales: np.ndarray,
    sums: np.ndarray,
    pulls: np.ndarray,
    is_excluded: np.ndarray,
    spelt: Neighbours,
    query: int,
) -> None:
    worst = np.float32(0)
    for start in range(0, len(sums), _SKIPPED_ROWS):
        first, stop = np.uint64(start), np.uint64(min(start + _SKIPPED_ROWS, len(sums)))
        better = np.int32(0)
        for row in range(first, stop):  # This loop vectorises, and seldom finds one.
            better |= np.int32(sums[row] * scales[row] + pulls[row] > worst)
        if not better:
            continue
        for row in range(first, stop):
            score = np.float32(sums[row] * scales[row] + pulls[row])
            if score > worst and not is_excluded[row]:
                offer(spelt.rows, spelt.scores, query, int(np.int64(row)), score)
                worst = max(worst, spelt.scores[query, -1])


@helper
def _join(
    joining: Joining, query: int, row: int, product: np.float32, gains: float, pull: float
) -> np.float32:
    one = np.float32(1)
    meaning, spelling = product * joining.meaning_scales[row], gains * joining.spelling_scales[row]
    score = meaning + joining.shares[query] * (spelling - meaning)
    score += pull * (one - score)
    return score / (abs(score) + joining.handicaps[row] * (one - abs(score)))


@kernel
def join_all(joining: Joining, rows: np.ndarray, products: np.ndarray) -> None:
    """Turn the products of the queries' vectors with those of `rows` into scores, in place."""
    size = len(joining.handicaps)
    sums, pulls = np.zeros(size, np.float32), np.zeros(size, np.float32)
    for query in range(len(products)):
        _spell(joining, query, sums, pulls)
        for column, row in enumerate(rows):
            product = products[query, column]
            products[query, column] = _join(joining, query, row, product, sums[row], pulls[row])


@kernel
def join_listed(
    joining: Joining,
    queries: np.ndarray,
    vectors: np.ndarray,
    listed: np.ndarray,
    is_excluded: np.ndarray,
    found: Neighbours,
    spelt: Neighbours,
) -> None:
    """Score the listed rows, and those that are spelt most alike, which `spelt` has room for."""
    size = len(joining.handicaps)
    sums, pulls = np.zeros(size, np.float32), np.zeros(size, np.float32)
    for query in range(len(queries)):
        _spell(joining, query, sums, pulls)
        _list_spelt(joining.spelling_scales, sums, pulls, is_excluded, spelt, query)
        for candidates in (listed[query], spelt.rows[query]):
            for row in candidates:
                if row == NO_ROW or is_excluded[row] or sums[row] < 0:
                    continue
                product = np.float32(0)
                for column in range(vectors.shape[1]):
                    product += queries[query, column] * vectors[row, column]
                score = _join(joining, query, row, product, sums[row], pulls[row])
                offer(found.rows, found.scores, query, row, score)
                sums[row] = -1  # It may be on both lists.
