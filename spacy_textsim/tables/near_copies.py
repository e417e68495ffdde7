from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..core.compiled import kernel
from ..text.words import keep_wording
from .hashes import extend_hash
from .word_vectors import make_splitter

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
