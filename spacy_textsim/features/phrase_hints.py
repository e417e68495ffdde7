"""What a recurrent network is slow to find out: which phrases are known, and which recur."""

from typing import NamedTuple, Self

import numpy as np

from .phrase_memory import PhraseMemory, hash_spans, key_by_text
from .token_batch import TokenBatch


class PhraseHints(NamedTuple):
    phrases: PhraseMemory
    stems: PhraseMemory  # of the single words inside phrases

    @classmethod
    def fit(cls, tokens: TokenBatch, gold: np.ndarray) -> Self:
        phrases = PhraseMemory.fit(tokens.words, tokens.texts, gold)
        return cls(phrases, PhraseMemory.fit(tokens.stems, tokens.texts, _split_spans(gold)))

    def describe(self, tokens: TokenBatch, gold: np.ndarray | None = None) -> np.ndarray:
        """Float32, a row a token."""
        words = None if gold is None else _split_spans(gold)
        columns = [
            self.phrases.describe(tokens.words, tokens.texts, gold).reshape(len(tokens), 12),
            self.stems.describe(tokens.stems, tokens.texts, words)[:, 0],
            *describe_repeats(tokens),
        ]
        return np.column_stack(columns).astype(np.float32)


def _split_spans(bounds: np.ndarray) -> np.ndarray:
    inside = [at for start, end in bounds.tolist() for at in range(start, end)]
    return np.array(inside, np.int64)[:, None] + [0, 1]


def describe_repeats(tokens: TokenBatch) -> list[np.ndarray]:
    """For the runs of 1 to 3 stems that start or end at a token: how often, and how early."""
    rows, first_rows = np.arange(len(tokens)), tokens.starts[tokens.texts]
    lengths = tokens.lengths[tokens.texts]
    columns = [(rows - first_rows) / lengths, np.log1p(np.minimum(lengths, 400)) / 5]
    for size in (1, 2, 3):
        whole = rows[rows + size <= first_rows + lengths]
        keys = hash_spans(tokens.stems, whole[:, None] + [0, size])
        _, firsts, runs, counts = np.unique(
            key_by_text(keys, tokens.texts[whole]),
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        earliness = 1 / (1 + (whole[firsts[runs]] - first_rows[whole]) / 10)
        for values in (np.log(np.minimum(counts[runs], 10)), earliness):
            for shift in sorted({0, size - 1}):
                columns.append(np.zeros(len(rows)))
                columns[-1][whole + shift] = values
    return columns
