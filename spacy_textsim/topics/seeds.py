"""Subjects that the user knows: each claims the groups and the texts that are about it."""

from collections.abc import Iterable

import numpy as np

from ..core.errors import TextsimError
from ..core.texts import get_strings
from ..tables.weighted import normalize
from .anchors import Anchors
from .space import find_centres, find_mean
from .topic import OTHER, OTHER_LABEL

# A seed is about the file only if its nearest texts have this cosine with it.
MIN_COSINE = 0.3
# Those texts say what the word means here, and outweigh it.
NEAREST_TEXTS, TEXTS_WEIGHT = 10, 3
# What a group and a single text need, as parts of the cosine of the best.
GROUP_PART, TEXT_PART = 0.6, 0.75
# A group may be mixed. A text with less than this part does not follow it to the seed.
MEMBER_PART = 0.05


def list_seeds(seeds: str | Iterable[str] | None) -> list[str]:
    """One string holds them with commas between."""
    if seeds is None:
        return []
    given = seeds.split(",") if isinstance(seeds, str) else get_strings(seeds)
    names = {name.lower(): name for name in map(str.strip, reversed(given)) if name}
    if OTHER_LABEL in names:
        raise TextsimError(f"'{OTHER_LABEL}' cannot be a seed: it names the rows with no topic.")
    return list(reversed(names.values()))


def claim(seeds: np.ndarray, grouped: Anchors) -> np.ndarray:
    """Each text's seed, or OTHER. `seeds` are their vectors."""
    count = min(NEAREST_TEXTS, 1 + len(grouped.topics) // 30)
    levels = np.sort(grouped.rescale(grouped.vectors @ seeds.T), axis=0)[-count:].mean(axis=0)
    mean = find_mean(grouped.vectors)
    vectors, seeds = normalize(grouped.vectors - mean), normalize(seeds - mean)
    nearest = np.argsort(-vectors @ seeds.T, axis=0)[:count]
    seeds = normalize(seeds + TEXTS_WEIGHT * vectors[nearest].mean(axis=0))
    own = vectors @ seeds.T
    shared = (find_centres(vectors, grouped.topics) @ seeds.T)[grouped.topics]
    follows = (shared >= GROUP_PART * shared.max(axis=0)) & (own >= MEMBER_PART * own.max(axis=0))
    is_near = follows | (own >= TEXT_PART * own.max(axis=0))
    scores = (shared + own).clip(0) * is_near * (levels >= MIN_COSINE)
    return np.where(scores.any(axis=1), scores.argmax(axis=1), OTHER)
