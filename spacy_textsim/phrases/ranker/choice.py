"""Maximal marginal relevance: the best phrase, then the best that is unlike those before it."""

import numpy as np

from ...core.compiled import helper, kernel
from ...tables.pooling import dot_rows, find_largest
from ...tables.table import Lookup
from ...tables.terms import DIGIT, IDEOGRAPH, Terms
from .candidates import FIRST, STOP, TEXT
from .evidence import embed_terms

# Only this many candidates for each place are compared with one another.
SHORTLIST = 5
# Two forms of a phrase, such as "heat pump" and "heat pumps", are at least this alike.
VARIANT_COSINE = 0.7
MIN_STEM, MAX_ENDING = 3, 3


@helper
def _differ_in_endings_only(terms: Terms, first: int, other: int, count: int) -> bool:
    for step in range(count):
        start, end = terms.spans[first + step, 0], terms.spans[first + step, 1]
        other_start, other_end = terms.spans[other + step, 0], terms.spans[other + step, 1]
        shorter, shared = min(end - start, other_end - other_start), 0
        while shared < shorter and terms.codes[start + shared] == terms.codes[other_start + shared]:
            shared += 1
        ending = max(end - start, other_end - other_start) - shared
        inflects = DIGIT < min(terms.kinds[end - 1], terms.kinds[other_end - 1]) < IDEOGRAPH
        if ending and not (inflects and shared >= MIN_STEM and ending <= MAX_ENDING):
            return False
    return True


def choose_phrases(
    terms: Terms,
    lookup: Lookup,
    candidates: np.ndarray,
    merits: np.ndarray,
    limit: int,
    diversity: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The chosen candidates, text by text and best first, and their scores."""
    order = np.lexsort((-merits, candidates[:, TEXT]))
    bounds = np.searchsorted(candidates[:, TEXT], np.arange(len(terms.bounds)))
    return _choose(terms, lookup, candidates, merits, order, bounds, limit, diversity)


@kernel
def _choose(
    terms: Terms,
    lookup: Lookup,
    candidates: np.ndarray,
    merits: np.ndarray,
    order: np.ndarray,
    bounds: np.ndarray,
    limit: int,
    diversity: float,
) -> tuple[np.ndarray, np.ndarray]:
    chosen, scores, count = np.empty(len(merits), np.int64), np.empty(len(merits)), 0
    for text in range(len(bounds) - 1):
        rows = order[bounds[text] : min(bounds[text + 1], bounds[text] + SHORTLIST * limit)]
        vectors = np.empty((len(rows), lookup.rows.shape[1]), np.float32)
        standing = np.empty(len(rows))
        for place, row in enumerate(rows):
            embed_terms(
                terms, lookup, candidates[row, FIRST], candidates[row, STOP], vectors, place
            )
            standing[place] = merits[row]
        for _ in range(min(limit, len(rows))):
            best = find_largest(standing, 0, len(rows))
            if standing[best] == -np.inf:
                break
            chosen[count], scores[count], count = rows[best], standing[best], count + 1
            standing[best] = -np.inf
            first = candidates[rows[best], FIRST]
            size = candidates[rows[best], STOP] - first
            for place, row in enumerate(rows):
                likeness, other = dot_rows(vectors, best, vectors, place), candidates[row, FIRST]
                standing[place] = min(standing[place], merits[row] - diversity * likeness)
                is_close = likeness >= VARIANT_COSINE and candidates[row, STOP] - other == size
                if is_close and _differ_in_endings_only(terms, first, other, size):
                    standing[place] = -np.inf
    return chosen[:count], scores[:count]
