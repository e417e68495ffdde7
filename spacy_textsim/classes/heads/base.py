from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...tables.table import Lookup, Table
from ..filter.variance import WordScores

Settings = Mapping[str, float]
# From texts and a number of expansions, to unit vectors.
Expand = Callable[[Sequence[str], int], np.ndarray]


class Batch(NamedTuple):
    texts: Sequence[str]
    lookup: Lookup
    word_weights: np.ndarray
    additions: np.ndarray | None  # added to each text's unit vector


def adapt(word_scores: WordScores | None, settings: Settings) -> WordScores | None:
    """A filter's cut always holds. A head may do better without its soft weights."""
    return word_scores and (word_scores if settings["soft_weights"] else word_scores.hard)


def make_batch(
    table: Table,
    texts: Sequence[str],
    word_scores: WordScores | None,
    additions: np.ndarray | None,
) -> Batch:
    lookup = table.look_up(texts)
    if word_scores is None:
        return Batch(texts, lookup, np.ones(len(lookup.words.hashes), np.float32), additions)
    return Batch(texts, lookup, word_scores.weigh(lookup.words), additions)


class Head:
    """Scores each class against the rest. A positive score claims the text."""

    # The values to try for each setting, the usual one first.
    choices: Mapping[str, Sequence[float]]
    # Settings are chosen with at most this many training texts.
    tuning_size: int
    takes_invented_texts = False

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.arrays = arrays

    def __reduce__(self) -> tuple[type, tuple[dict[str, np.ndarray]]]:
        return type(self), (self.arrays,)

    @classmethod
    def fit(cls, batch: Batch, targets: np.ndarray, settings: Settings) -> "Head":
        raise NotImplementedError

    def score(self, batch: Batch) -> np.ndarray:
        raise NotImplementedError
