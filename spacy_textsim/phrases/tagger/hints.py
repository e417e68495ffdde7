"""What a recurrent network is slow to find out: which phrases are known, and which recur."""

from typing import Any, NamedTuple, Self

import numpy as np

from ...core.compiled import kernel
from ...nn.token_batch import TokenBatch
from ...tables.hashes import MISSING, SEED, extend_hash, get_value, make_map, set_value
from .memory import PhraseMemory
from .neighbours import NeighbourMemory


class PhraseHints(NamedTuple):
    phrases: PhraseMemory
    stems: PhraseMemory  # of the single words inside phrases
    neighbours: NeighbourMemory | None = None  # Version 0.1.0 had none.

    @classmethod
    def fit(cls, tokens: TokenBatch, gold: np.ndarray) -> Self:
        phrases = PhraseMemory.fit(tokens.words, tokens.texts, gold)
        stems = PhraseMemory.fit(tokens.stems, tokens.texts, _split_spans(gold))
        return cls(phrases, stems, NeighbourMemory.fit(tokens, gold))

    @classmethod
    def take_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        """The saved hints, whose arrays it removes from the others."""
        kinds: Any = PhraseMemory, PhraseMemory, NeighbourMemory
        memories = [
            kind(*(arrays.pop(f"{name}/{field}").copy() for field in kind._fields))
            for name, kind in zip(cls._fields, kinds, strict=True)
            if f"{name}/counts" in arrays
        ]
        return cls(*memories)

    def to_arrays(self) -> dict[str, np.ndarray]:
        memories = {name: memory for name, memory in self._asdict().items() if memory}
        return {
            f"{name}/{field}": array
            for name, memory in memories.items()
            for field, array in memory._asdict().items()
        }

    def describe(
        self, tokens: TokenBatch, gold: np.ndarray | None = None, hidden_share: float = 0
    ) -> np.ndarray:
        """Float32, a row a token. For `hidden_share` of the texts, it remembers nothing."""
        words = None if gold is None else _split_spans(gold)
        columns = [
            self.phrases.describe(tokens.words, tokens.texts, gold).reshape(len(tokens), 12),
            self.stems.describe(tokens.stems, tokens.texts, words)[:, 0],
            *([self.neighbours.describe(tokens, gold)] if self.neighbours else []),
        ]
        remembered = np.column_stack(columns).astype(np.float32)
        if hidden_share:
            remembered[(np.random.random(len(tokens.lengths)) < hidden_share)[tokens.texts]] = 0
        return np.hstack([remembered, describe_repeats(tokens.stems, tokens.lengths)])


def _split_spans(bounds: np.ndarray) -> np.ndarray:
    inside = [at for start, end in bounds.tolist() for at in range(start, end)]
    return np.array(inside, np.int64)[:, None] + [0, 1]


@kernel
def describe_repeats(stems: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A token's place and its text's length. Then, for the runs of 1 to 3 stems that start or end
    at it: how often they occur in the text, and how early."""
    rows, start = np.zeros((len(stems), 12), np.float32), 0
    for length in lengths:
        own, keys = rows[start : start + length], np.full(length, SEED)
        for at in range(length):
            own[at, 0], own[at, 1] = at / length, np.log1p(min(length, 400)) / 5
        for size, (often, early) in enumerate(((2, 3), (4, 6), (8, 10)), 1):
            firsts, counts = make_map(length), np.zeros(length, np.int64)
            for at in range(length - size + 1):
                keys[at] = extend_hash(keys[at], stems[start + at + size - 1])
                if get_value(firsts, keys[at]) == MISSING:
                    set_value(firsts, keys[at], at)
                counts[get_value(firsts, keys[at])] += 1
            for at in range(length - size + 1):
                first = get_value(firsts, keys[at])
                for end in range(min(size, 2)):
                    own[at + end * (size - 1), often + end] = np.log(min(counts[first], 10))
                    own[at + end * (size - 1), early + end] = 1 / (1 + first / 10)
        start += length
    return rows
