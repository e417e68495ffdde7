"""Wrapping that only the labels give away: what recurs in all classes alike."""

import numpy as np
from scipy.stats import hypergeom

from ..text.cleaning.cleaner import Cleaner, choose_sample
from ..text.cleaning.recurring import find_recurring
from .labels import LabelledTexts

# A short or rare stretch does little harm, and too few rows cannot show that it is idle.
MIN_WORDS, MIN_ROWS, MIN_SHARE = 6, 20, 0.03
SIGNIFICANCE = 0.01


def find_idle_stretches(data: LabelledTexts, cleaner: Cleaner) -> frozenset[str]:
    """The long ones that the cleaner leaves, and no class has more or less than by chance."""
    sample = choose_sample(len(data))
    rows = dict(zip(cleaner.clean([data.texts[row] for row in sample]), sample, strict=True))
    sizes = data.targets[list(rows.values())].sum(axis=0)

    def is_idle(texts: list[str]) -> bool:
        counts = data.targets[[rows[text] for text in texts]].sum(axis=0)
        chance = hypergeom(len(rows), sizes, len(texts))
        rarest = np.minimum(chance.cdf(counts), chance.sf(counts - 1)).min()
        return rarest * len(sizes) > SIGNIFICANCE

    least = max(MIN_ROWS, MIN_SHARE * len(rows))
    return frozenset(
        key
        for key, spans in find_recurring(rows).items()
        if len(key.split()) >= MIN_WORDS and len(spans) >= least and is_idle(list(spans))
    )
