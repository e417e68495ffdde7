"""How often the training texts labelled each phrase, as hints for each token."""

from typing import NamedTuple, Self

import numpy as np

from ...core.compiled import kernel
from ...tables.hashes import MISSING, SEED, build_map, extend_hash, find_values, get_value
from .span_labels import BEGIN, END, MIDDLE, SINGLE

MAX_PHRASE_TOKENS = 8
# In training, each other text is counted with this probability. Exact counts less the text's own
# would give its label away to a network that knows the word.
KEPT_SHARE = 0.85


@kernel
def hash_spans(words: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    keys = np.full(len(bounds), SEED)
    for span in range(len(bounds)):
        for at in range(bounds[span, 0], bounds[span, 1]):
            keys[span] = extend_hash(keys[span], words[at])
    return keys


@kernel
def _find_known(words: np.ndarray, texts: np.ndarray, slots: np.ndarray) -> np.ndarray:
    found = []
    for start in range(len(words)):
        key = SEED
        for at in range(start, min(start + MAX_PHRASE_TOKENS, len(words))):
            key = extend_hash(key, words[at])
            if texts[at] == texts[start] and get_value(slots, key) != MISSING:
                found.append(start)
                found.append(at + 1)
                found.append(get_value(slots, key))
    return np.array(found).reshape(-1, 3)


@kernel
def _spread(found: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """For each token and label, the largest values of the phrases that would give it that label."""
    hints = np.zeros((count, 4, values.shape[1]), np.float32)
    for span in range(len(found)):
        start, last = found[span, 0], found[span, 1] - 1
        for at in range(start, last + 1):
            edge = BEGIN if at == start else END if at == last else MIDDLE
            role = (SINGLE if start == last else edge) - 1
            for column in range(values.shape[1]):
                hints[at, role, column] = max(hints[at, role, column], values[span, column])
    return hints


def key_by_text(keys: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """Keys that are equal only within one text."""
    return keys + texts.astype(np.uint64)


class PhraseMemory(NamedTuple):
    """`words` are hashes, `texts` each token's text number, and `gold` rows of (start, end)."""

    slots: np.ndarray  # from a phrase's hash to its row of counts
    counts: np.ndarray  # (phrases, 2): the texts that label it, and those that hold it unlabelled

    @classmethod
    def fit(cls, words: np.ndarray, texts: np.ndarray, gold: np.ndarray) -> Self:
        keys = np.unique(hash_spans(words, gold))
        memory = cls(build_map(keys, np.arange(len(keys))), np.zeros((len(keys), 2), np.int32))
        found = _find_known(words, texts, memory.slots)
        is_gold = _is_gold(found, words, texts, gold)
        _, once = np.unique(found[:, 2] * len(words) + texts[found[:, 0]], return_index=True)
        np.add.at(memory.counts, (found[once, 2], 1 - is_gold[once]), 1)
        return memory

    def knows(self, keys: np.ndarray) -> np.ndarray:
        return find_values(self.slots, keys) != MISSING

    def look_up(self, keys: np.ndarray) -> np.ndarray:
        """The counts of these phrases, with zeros for one that was never labelled."""
        rows = find_values(self.slots, keys)
        return self.counts[rows] * (rows != MISSING)[:, None]

    def describe(self, words: np.ndarray, texts: np.ndarray, gold: np.ndarray | None) -> np.ndarray:
        """(tokens, 4 labels, 3): how often it was labelled, as a rate, a count, and against the
        text's best rate. With `gold`, for training, a text's own labels are left out.
        """
        found = _find_known(words, texts, self.slots)
        counts, owners = self.counts[found[:, 2]], texts[found[:, 0]]
        if gold is not None:
            counts[np.arange(len(found)), 1 - _is_gold(found, words, texts, gold)] -= 1
            counts = np.random.binomial(np.maximum(counts, 0), KEPT_SHARE)
        rates, best = counts[:, 0] / (counts.sum(axis=1) + 0.5), np.full(len(words), 1e-9)
        owners = np.searchsorted(texts, owners)
        np.maximum.at(best, owners, rates)
        values = [2 * rates, np.log1p(counts[:, 0]) / 2, (rates / best[owners]) ** 2]
        return _spread(found, np.column_stack(values), len(words))


def _is_gold(
    found: np.ndarray, words: np.ndarray, texts: np.ndarray, gold: np.ndarray
) -> np.ndarray:
    spans = np.ascontiguousarray(found[:, :2]), gold
    keys = [key_by_text(hash_spans(words, one), texts[one[:, 0]]) for one in spans]
    return np.isin(keys[0], keys[1])
