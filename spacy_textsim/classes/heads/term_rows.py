"""The linear head's n-grams: a matrix to train on, and then rows to look up."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ...tables.hashes import MISSING, build_map, find_values
from ...tables.table import quantize_rows
from ...tables.weighted import sum_rows, to_ranges
from .base import Batch
from .ngrams import CHARACTERS_VALUE, WORD_VALUE, Terms, hash_character_ngrams

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Past this many weights, the rarest n-grams are left out.
MAX_WEIGHTS = 1 << 24
MAX_TERMS = 1 << 19

_CHARACTERS_SHARE = np.float32(CHARACTERS_VALUE / WORD_VALUE)


def build_term_matrix(
    batch: Batch, terms: Terms, class_count: int
) -> tuple["csr_array", Callable[[np.ndarray], dict[str, np.ndarray]]]:
    """(texts, n-grams), and a function that folds fitted weights into the arrays of `TermRows`."""
    from scipy.sparse import csr_array, eye_array, hstack

    def tabulate(bounds: np.ndarray, keys: np.ndarray, values: np.ndarray) -> tuple:
        distinct, firsts, columns, counts = np.unique(keys, True, True, True)
        kept = np.argsort(-counts, kind="stable")[: min(MAX_TERMS, MAX_WEIGHTS // class_count)]
        entries = values, columns.astype(np.int32), bounds.astype(np.int32)
        matrix = csr_array(entries, shape=(len(bounds) - 1, len(distinct)))
        return matrix[:, kept], distinct[kept], firsts[kept]

    words = batch.lookup.words
    matrix, keys, firsts = tabulate(terms.bounds, terms.keys, terms.values)
    is_word = terms.words[firsts] >= 0
    bounds, ngrams = hash_character_ngrams(batch.texts, words, terms, firsts[is_word])
    bounds = bounds[np.append(0, np.cumsum(is_word))]
    spelling, ngram_keys, _ = tabulate(bounds, ngrams, np.full(len(ngrams), _CHARACTERS_SHARE))
    expansion = hstack([eye_array(len(keys), dtype=np.float32), spelling], "csr")

    def fold(weights: np.ndarray) -> dict[str, np.ndarray]:
        """A known word's row takes in those of its characters."""
        ngram_rows = weights[len(keys) :] * _CHARACTERS_SHARE
        rows, scales = quantize_rows(np.vstack([expansion @ weights, ngram_rows]))
        return {"keys": np.append(keys, ngram_keys), "rows": rows, "scales": scales}

    return matrix @ expansion, fold


class TermRows:
    def __init__(self, keys: np.ndarray, rows: np.ndarray, scales: np.ndarray) -> None:
        self.slots = build_map(keys, np.arange(len(keys)))
        self.rows = rows
        self.scales = np.append(scales, np.float32(0))  # The last serves MISSING.

    def score(self, batch: Batch, terms: Terms) -> np.ndarray:
        words = batch.lookup.words
        ids = find_values(self.slots, terms.keys)
        scores = self._sum(terms.bounds, ids, terms.values)
        # A word that training did not see counts by its characters.
        (new,) = ((ids == MISSING) & (terms.words >= 0)).nonzero()
        if len(new):
            bounds, ngrams = hash_character_ngrams(batch.texts, words, terms, new)
            values = terms.values[new].repeat(bounds[1:] - bounds[:-1])
            by_text = bounds[new.searchsorted(terms.bounds)]
            scores += self._sum(by_text, find_values(self.slots, ngrams), values)
        return scores

    def _sum(self, bounds: np.ndarray, ids: np.ndarray, values: np.ndarray) -> np.ndarray:
        return sum_rows(to_ranges(bounds), ids, self.scales[ids] * values, self.rows)
