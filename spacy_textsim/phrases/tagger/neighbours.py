"""How often each pair of words stood inside, outside and across the edge of a training phrase.

It speaks of phrases that were never labelled: a pair that is common in running text seldom holds
an edge, and a pair that no other text has often does.
"""

from typing import NamedTuple, Self

import numpy as np

from ...nn.token_batch import TokenBatch
from .memory import KEPT_SHARE, key_by_text
from .span_labels import SINGLE, label_tokens

CASES = 4
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class NeighbourMemory(NamedTuple):
    keys: np.ndarray  # sorted hashes of words, and of pairs of them
    counts: np.ndarray  # (keys, CASES)

    @classmethod
    def fit(cls, tokens: TokenBatch, gold: np.ndarray) -> Self:
        keys, cases = _list_keys(tokens), _list_cases(tokens, gold)
        distinct, counts = _count(keys, cases, tokens)
        return cls(distinct, np.minimum(counts, 255).astype(np.uint8))

    def describe(self, tokens: TokenBatch, gold: np.ndarray | None) -> np.ndarray:
        """(tokens, 3 * CASES). With `gold`, for training, a text's own counts are left out."""
        keys = _list_keys(tokens)
        at = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        counts = self.counts[at].astype(np.int64) * (self.keys[at] == keys)[..., None]
        if gold is not None:
            own_keys = key_by_text(keys.astype(np.uint64) << np.uint64(32), tokens.texts[:, None])
            distinct, own = _count(own_keys, _list_cases(tokens, gold), tokens)
            counts -= own[distinct.searchsorted(own_keys)]
            counts = np.random.binomial(np.maximum(counts, 0), KEPT_SHARE)
        return np.log1p(counts.reshape(len(tokens), 3 * CASES), dtype=np.float32) / 2


def _list_keys(tokens: TokenBatch) -> np.ndarray:
    """(tokens, 3): the word, its pair with the word before, and that with the word after."""
    before, after = _shift(tokens.words, tokens)
    keys = [tokens.words, before * _MIXER + tokens.words + 1, tokens.words * _MIXER + after + 1]
    return (np.column_stack(keys) * _MIXER >> np.uint64(32)).astype(np.uint32)


def _list_cases(tokens: TokenBatch, gold: np.ndarray) -> np.ndarray:
    """For a pair, which of its words are in a phrase. For a word, also whether it is all of one."""
    labels = label_tokens(gold.tolist(), len(tokens))
    inside = np.sign(labels)
    before, after = _shift(inside, tokens)
    return np.column_stack([inside + (labels == SINGLE), 2 * before + inside, 2 * inside + after])


def _shift(values: np.ndarray, tokens: TokenBatch) -> tuple[np.ndarray, np.ndarray]:
    """The values of each token's two neighbours, and 0 past the ends of its text."""
    is_first = np.diff(tokens.texts, prepend=-1) > 0
    return np.roll(values, 1) * ~is_first, np.roll(values * ~is_first, -1)


def _count(
    keys: np.ndarray, cases: np.ndarray, tokens: TokenBatch
) -> tuple[np.ndarray, np.ndarray]:
    # A pair is in the rows of both its words, unless it ends the text.
    is_counted = np.ones(keys.shape, bool)
    is_counted[:, 2] = np.diff(tokens.texts, append=-1) != 0
    distinct, places = np.unique(keys[is_counted], return_inverse=True)
    counts = np.bincount(places * CASES + cases[is_counted], minlength=len(distinct) * CASES)
    return distinct, counts.reshape(-1, CASES)
