"""Transformers put all numbers close together, yet texts with other numbers say other things."""

from collections.abc import Mapping

import numpy as np

from ..features.alignment.lexicon import load_lexicon
from ..tables.tokenizer import CONTINUATION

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
