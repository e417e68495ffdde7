"""What speaks for a candidate phrase."""

import numpy as np

from ...core.compiled import helper, kernel
from ...tables.pooling import add_rows, dot_rows, normalize_row
from ...tables.table import Lookup
from ...tables.terms import Terms
from .candidates import COUNT, FIRST, STOP, TEXT, count_words

SIMILARITY, POSITION, RARITY, LENGTH, REPEATS = range(5)
# A phrase this many terms into the text has half the first one's merit of position.
HALF_POSITION = 10


@helper
def embed_terms(
    terms: Terms, lookup: Lookup, first: int, stop: int, out: np.ndarray, target: int
) -> np.float32:
    """Write the terms' unit vector. Returns the length of their sum."""
    for column in range(out.shape[1]):
        out[target, column] = 0
    start, end = terms.pieces[first, 0], terms.pieces[stop - 1, 1]
    add_rows(lookup.words.ids, start, end, lookup.rows, lookup.weights, out, target)
    return normalize_row(out, target)


@kernel
def weigh_evidence(terms: Terms, lookup: Lookup, candidates: np.ndarray) -> np.ndarray:
    """(candidates, 5), each value at most 1."""
    evidence = np.zeros((len(candidates), REPEATS + 1), np.float32)
    vectors = np.empty((2, lookup.rows.shape[1]), np.float32)
    heaviest = np.full(len(terms.bounds), 1e-12, np.float32)
    for row in range(len(candidates)):
        text, first, stop = candidates[row, TEXT], candidates[row, FIRST], candidates[row, STOP]
        if row == 0 or candidates[row - 1, TEXT] != text:
            embed_terms(terms, lookup, terms.bounds[text], terms.bounds[text + 1], vectors, 0)
        words = count_words(terms, first, stop)
        # SIF weights make the rows of rare words long.
        evidence[row, RARITY] = embed_terms(terms, lookup, first, stop, vectors, 1) / np.sqrt(words)
        heaviest[text] = max(heaviest[text], evidence[row, RARITY])
        evidence[row, SIMILARITY] = dot_rows(vectors, 0, vectors, 1)
        evidence[row, POSITION] = HALF_POSITION / (HALF_POSITION + first - terms.bounds[text])
        evidence[row, LENGTH] = min(words, 2) - 1
        evidence[row, REPEATS] = 1 - 1 / candidates[row, COUNT]
    for row in range(len(candidates)):
        evidence[row, RARITY] /= heaviest[candidates[row, TEXT]]
    return evidence
