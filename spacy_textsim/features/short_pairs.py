"""The scorer discounts greetings and thanks, so it takes any two of them for the same."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from ..tables.table import Table

MAX_CHARACTERS = 24
MIN_COSINE = 0.4
MIN_SPELLING_LIKENESS = 0.6


def cap_short_pairs(
    table: Table, texts1: Sequence[str], texts2: Sequence[str], scores: np.ndarray
) -> None:
    """Two short texts without digits, unlike in both meaning and spelling, get their cosine."""
    for row in np.flatnonzero(scores[:, 0] > MIN_COSINE).tolist():
        if len(texts1[row]) > MAX_CHARACTERS or len(texts2[row]) > MAX_CHARACTERS:
            continue
        pair = sorted([texts1[row].lower(), texts2[row].lower()])
        one, other = table.encode(pair)
        if (
            (cosine := float(one @ other)) < MIN_COSINE
            and not any(map(str.isdigit, "".join(pair)))
            and SequenceMatcher(None, pair[0], pair[1]).ratio() < MIN_SPELLING_LIKENESS
        ):
            scores[row] = np.minimum(scores[row], max(cosine, 0))
