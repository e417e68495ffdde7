"""Held-out splits that keep near-duplicates on one side."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..compiled import kernel
from ..tables.hashing import extend_hash
from ..tables.word_vectors import make_splitter
from .wording import keep_wording

MIN_JACCARD = 0.8

# MinHash with 12 bands of 4 finds 99.8% of the pairs at that likeness.
_BANDS, _BAND_SIZE = 12, 4


def group_near_duplicates(texts: Sequence[str], lang: str) -> np.ndarray:
    """A group number for each text. Links, handles, digits, punctuation and case do not count."""
    words = make_splitter([], lang).split([keep_wording(text) or text for text in texts])
    own, partners = np.arange(len(texts)), []
    for keys in _hash_bands(words.ranges, words.hashes):
        _, firsts, buckets = np.unique(keys, return_index=True, return_inverse=True)
        partners.append(_verify(words.ranges, words.hashes, firsts[buckets]))
    edges = np.tile(own, _BANDS), np.concatenate(partners)
    graph = coo_array((np.ones(len(edges[0]), bool), edges), shape=(len(own), len(own)))
    return connected_components(graph, directed=False)[1]


def number_copies(texts: Iterable[str]) -> np.ndarray:
    """A group number for each text, which only its exact copies share."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(text, len(numbers)) for text in texts])


def draw_groups(groups: np.ndarray, share: float, labels: np.ndarray, seed: int) -> np.ndarray:
    """Which rows to hold out: that share of the groups, and if it can be some of each label."""
    count = groups.max() + 1
    ranks = np.random.default_rng(seed).permutation(count)[groups]
    by_label = [ranks[labels == label] for label in np.unique(labels)]
    is_held = (ranks < round(share * count)) | np.isin(ranks, [own.min() for own in by_label])
    return is_held & ~np.isin(ranks, [own.max() for own in by_label])


def assign_folds(
    groups: np.ndarray, count: int, *, labels: Sequence | np.ndarray | None = None, seed: int = 0
) -> np.ndarray:
    """A fold from 0 to `count` - 1 for each row. Each label's groups are dealt out in turn."""
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    order = np.random.default_rng(seed).permutation(len(firsts))
    if labels is not None:
        order = order[np.argsort(np.asarray(labels)[firsts[order]], kind="stable")]
    return (np.argsort(order) % count)[numbers]


@kernel
def _hash_bands(ranges: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    keys = np.zeros((_BANDS, len(ranges)), np.uint64)
    for text in range(len(ranges)):
        for number in range(_BANDS * _BAND_SIZE):
            least = ~np.uint64(0)
            for word in range(ranges[text, 0], ranges[text, 1]):
                least = min(least, extend_hash(extend_hash(hashes[word], number), number))
            keys[number % _BANDS, text] = extend_hash(keys[number % _BANDS, text], least)
    return keys


@kernel
def _verify(ranges: np.ndarray, hashes: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """Each text's partner if their words overlap enough, else the text itself."""
    for text, partner in enumerate(partners):
        if partner != text:
            own = set(hashes[ranges[text, 0] : ranges[text, 1]])
            other = set(hashes[ranges[partner, 0] : ranges[partner, 1]])
            if len(own & other) < MIN_JACCARD * len(own | other):
                partners[text] = text
    return partners
