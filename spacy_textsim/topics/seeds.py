"""Subjects that the user knows: each claims the groups and the texts that are about it."""

from collections.abc import Iterable

import numpy as np

from ..core.errors import TextsimError
from ..core.texts import get_strings
from .anchors import Anchors
from .topic import OTHER, OTHER_LABEL

# A seed's level is its cosine with this many of its nearest texts.
NEAREST_TEXTS = 5
MIN_LEVEL = 0.3
# What a group needs on average, and what a text needs alone, as parts of that level.
GROUP_PART, TEXT_PART = 0.65, 0.8


def list_seeds(seeds: str | Iterable[str] | None) -> list[str]:
    """One string holds them with commas between."""
    if seeds is None:
        return []
    given = seeds.split(",") if isinstance(seeds, str) else get_strings(seeds)
    names = {name.lower(): name for name in map(str.strip, reversed(given)) if name}
    if OTHER_LABEL in names:
        raise TextsimError(f"'{OTHER_LABEL}' cannot be a seed: it names the rows with no topic.")
    return list(reversed(names.values()))


def claim(seed_vectors: np.ndarray, grouped: Anchors) -> np.ndarray:
    """Each text's seed, or OTHER."""
    cosines, groups = grouped.rescale(grouped.vectors @ seed_vectors.T), grouped.topics
    levels = np.sort(cosines, axis=0)[-min(NEAREST_TEXTS, 1 + len(groups) // 10) :].mean(axis=0)
    means = np.stack([np.bincount(groups, own) / np.bincount(groups) for own in cosines.T], axis=1)
    is_near = (means[groups] >= GROUP_PART * levels) | (cosines >= TEXT_PART * levels)
    scores = (means[groups] + cosines) * is_near * (levels >= MIN_LEVEL)
    return np.where(scores.any(axis=1), scores.argmax(axis=1), OTHER)
