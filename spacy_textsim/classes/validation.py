"""Choosing settings on held-out texts."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from ..core.splits import assign_folds
from ..core.texts import number_distinct
from ..tables.near_copies import group_near_duplicates
from .labels import LabelledTexts

FOLDS = 5
ENOUGH_HELD_OUT = 3500
# With many classes, each fold costs more, and fewer texts give as many scores to calibrate on.
ENOUGH_SCORES = 750_000
# More texts than this change a choice little, and only cost time.
MAX_TEXTS = 30_000


class Split(NamedTuple):
    training: LabelledTexts
    held_out: LabelledTexts


class Validation(NamedTuple):
    """Held-out texts' scores and true classes, both as (texts, classes)."""

    scores: np.ndarray
    targets: np.ndarray

    @property
    def hits(self) -> np.ndarray:
        return self.targets[np.arange(len(self.scores)), self.scores.argmax(axis=1)]

    @property
    def accuracy(self) -> float:
        return float(self.hits.mean())

    def list_missed(self, labels: list[str]) -> list[str]:
        """The classes that have held-out texts, none of which got a right answer."""
        is_missed = self.targets.any(axis=0) & ~self.targets[self.hits].any(axis=0)
        return list(compress(labels, is_missed))


class HeldOut(NamedTuple):
    """What training found out about texts that it had not seen."""

    texts: list[str]
    rows: np.ndarray
    probabilities: Validation

    @classmethod
    def join(cls, parts: list[LabelledTexts], probabilities: np.ndarray) -> "HeldOut":
        texts = [text for part in parts for text in part.texts]
        validation = Validation(probabilities, np.vstack([part.targets for part in parts]))
        return cls(texts, np.concatenate([part.rows for part in parts]), validation)


def make_splits(
    data: LabelledTexts, dev: LabelledTexts | None, lang: str, seed: int, folds: int = FOLDS
) -> list[Split]:
    """The user's split, else as many folds as are needed. Too few texts give none."""
    if dev is not None:
        return [Split(data, dev)]
    splits = _deal(data, group_near_duplicates(data.texts, lang), seed, folds)
    # Where each class is one template, only exact copies can be kept together.
    return splits or _deal(data, number_distinct(data.texts)[1], seed, folds)


def _deal(data: LabelledTexts, groups: np.ndarray, seed: int, folds: int) -> list[Split]:
    classes = data.targets.argmax(axis=1)
    assigned = assign_folds(groups, folds, labels=classes, seed=seed)
    splits: list[Split] = []
    enough = min(ENOUGH_HELD_OUT, ENOUGH_SCORES // len(data.labels))
    for fold in range(folds):
        # A text is held out only if its class keeps an example to learn from.
        is_held = assigned == fold
        is_held &= np.isin(classes, classes[~is_held])
        if is_held.any() and sum(len(split.held_out) for split in splits) < enough:
            splits.append(Split(*(data.take(np.flatnonzero(side)) for side in (~is_held, is_held))))
    return splits


def sample(data: LabelledTexts, size: int = MAX_TEXTS) -> LabelledTexts:
    if len(data) <= size:
        return data
    return data.take(np.sort(np.random.default_rng(0).permutation(len(data))[:size]))


def is_better(scores: np.ndarray, others: np.ndarray, standard_errors: float) -> bool:
    """Whether the mean of each text's score is higher by more than that much noise."""
    gains = scores.astype(float) - others
    return bool(gains.sum() > standard_errors * np.linalg.norm(gains))
