"""A language with many forms of each word shows the table each form too seldom."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from ..features.lemmas import find_lemma

# Russian has 2.2 rows for each dictionary form, and English 1.3.
MIN_FORMS_PER_LEMMA = 1.75
LEMMA_SHARE = 0.5
LENGTH_POWER = 0.67
WHITENING_POWER = 0.1


def smooth_inflected(
    rows: np.ndarray, pieces: Sequence[str], shares: Mapping[str, float], lang: str
) -> np.ndarray:
    """Draw each form to its lemma's mean, and even out the axes and the rows' noisy lengths."""
    lemmas = [find_lemma(piece, lang) if piece.isalpha() else piece for piece in pieces]
    distinct, families = np.unique(lemmas, return_inverse=True)
    if len(pieces) < MIN_FORMS_PER_LEMMA * len(distinct):
        return rows
    trust = np.sqrt([shares.get(piece, 1e-9) for piece in pieces])
    trust /= np.bincount(families, trust)[families]
    means = csr_array((trust, (families, np.arange(len(pieces))))) @ rows
    rows = (1 - LEMMA_SHARE) * rows + LEMMA_SHARE * means[families]
    variances, axes = np.linalg.eigh(rows.T @ rows)
    rows = rows @ (axes * np.maximum(variances / variances.mean(), 1e-3) ** -WHITENING_POWER)
    lengths = np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return (rows * lengths ** (LENGTH_POWER - 1)).astype(np.float32)
