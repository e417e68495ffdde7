"""The scorer discounts greetings and thanks, so it takes any two of them for the same."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from ..tables.splitter import measure_lengths
from ..tables.table import Table

MAX_CHARACTERS = 24
MIN_COSINE = 0.4
MIN_SPELLING_LIKENESS = 0.6


def cap_short_pairs(
    table: Table, texts1: Sequence[str], texts2: Sequence[str], scores: np.ndarray
) -> None:
    """Two short texts without digits, unlike in both meaning and spelling, get their cosine."""
    longer = np.maximum(measure_lengths(texts1), measure_lengths(texts2))
    (rows,) = ((scores[:, 0] > MIN_COSINE) & (longer <= MAX_CHARACTERS)).nonzero()
    if not len(rows):
        return
    pairs = [sorted([texts1[row].lower(), texts2[row].lower()]) for row in rows.tolist()]
    cosines = table.compute_cosines(*zip(*pairs, strict=True))
    for row, (one, other), cosine in zip(rows.tolist(), pairs, cosines.tolist(), strict=True):
        if (
            cosine < MIN_COSINE
            and not any(map(str.isdigit, one + other))
            and SequenceMatcher(None, one, other).ratio() < MIN_SPELLING_LIKENESS
        ):
            scores[row] = np.minimum(scores[row], max(cosine, 0))
