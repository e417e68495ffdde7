"""Transformers put all numbers close together, yet texts with other numbers say other things."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from ...tables.tokenizer import CONTINUATION
from ...text.lexicon import load_lexicon
from ...text.words import find_lemma

# In typical rows' lengths. More helps similarity a little, and harms search by topic.
NUMBER_STRENGTH = 1.15


def separate_numbers(rows: np.ndarray, vocabulary: Mapping[str, int], lang: str) -> np.ndarray:
    """Add a seeded direction of its own to each piece with a digit. "two" shares that of "2"."""
    directions = np.random.default_rng(0).standard_normal(rows.shape, np.float32)
    length = NUMBER_STRENGTH * np.median(np.linalg.norm(rows, axis=1))
    directions *= length / np.linalg.norm(directions, axis=1, keepdims=True)
    separated = rows.copy()
    for piece, row in vocabulary.items():
        if any(map(str.isdigit, piece)):
            separated[row] += directions[row] * (0.5 if piece.startswith(CONTINUATION) else 1)
    for word, value in load_lexicon(lang).numbers.items():
        # "One" is as often a pronoun.
        if value > 1 and word in vocabulary and str(value) in vocabulary:
            separated[vocabulary[word]] += 0.5 * directions[vocabulary[str(value)]]
    return separated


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
