"""Users' pair labels as targets from 0 to 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.errors import TextsimError
from .label_kinds import LabelKind

_WORDS = {
    **dict.fromkeys(["true", "yes", "same", "duplicate", "paraphrase"], 1.0),
    **dict.fromkeys(["false", "no", "different", "not duplicate", "not paraphrase"], 0.0),
}
_CLASSES = (-1, 0, 1)
# With fewer labels than this outside the classes, they are slips and not a graded scale.
_MIN_GRADED_SHARE = 0.25
# With fewer than this, -1 more likely marks unlabelled rows than a third class.
_MIN_NEGATIVE_SHARE = 0.15


@dataclass(frozen=True)
class LabelScale:
    """Binary (0, 1), three-way (-1 no, 0 loose, 1 strict) or graded (such as 0 to 5)."""

    low: float
    high: float
    three_way: bool

    @classmethod
    def infer(cls, values: np.ndarray, kind: LabelKind | None = None) -> "LabelScale":
        if len(set(values)) < 2:
            found = f"rows 1 to {len(values)} all have the same label" if len(values) else "no rows"
            raise TextsimError(f"{found}; training needs both paraphrases and other pairs.")
        if kind is None:
            _refuse_doubtful(values)
        elif kind != LabelKind.GRADED:
            _check_classes(values, kind)
        three_way = kind == LabelKind.THREE_WAY if kind else set(values) == set(_CLASSES)
        high = 1 if three_way else math.ceil(values.max())
        return cls(math.floor(values.min()), high, three_way)

    def __str__(self) -> str:
        if self.three_way:
            return "-1 as no paraphrase, 0 as a loose one and 1 as a strict one"
        return f"{self.low:g} as no paraphrase and {self.high:g} as a sure one"

    def to_targets(self, values: np.ndarray) -> np.ndarray:
        """A column for "paraphrase" and, if three-way, one for "strict paraphrase"."""
        outside = np.flatnonzero((values < self.low) | (values > self.high))
        if len(outside):
            raise TextsimError(
                f"row {outside[0] + 1}: the label {values[outside[0]]:g} is outside the training "
                f"labels' scale, {self.low:g} to {self.high:g}."
            )
        if self.three_way:
            return np.stack([values >= 0, values >= 1], axis=1).astype(float)
        return (values[:, None] - self.low) / (self.high - self.low)


def _refuse_doubtful(values: np.ndarray) -> None:
    strays = np.flatnonzero(~np.isin(values, _CLASSES))
    beyond = strays[np.abs(values[strays]) > 1]
    if len(beyond) and len(strays) <= _MIN_GRADED_SHARE * len(values):
        raise TextsimError(
            f"row {beyond[0] + 1}: the label {values[beyond[0]]:g} is a grade among labels that "
            "look like classes (0 and 1, or -1, 0 and 1). Mend it, or give --labels graded."
        )
    if set(values) == set(_CLASSES) and np.mean(values == -1) < _MIN_NEGATIVE_SHARE:
        raise TextsimError(
            f"row {np.argmax(values == -1) + 1}: the label -1 is rare among labels 0 and 1. Remove "
            "such rows if they are unlabelled; if 0 is a loose paraphrase, give --labels three-way."
        )


def _check_classes(values: np.ndarray, kind: LabelKind) -> None:
    classes = _CLASSES if kind == LabelKind.THREE_WAY else (0, 1)
    if len(strays := np.flatnonzero(~np.isin(values, classes))):
        raise TextsimError(
            f"row {strays[0] + 1}: --labels {kind} takes {classes}, not {values[strays[0]]:g}."
        )
    if classes[0] not in values:
        raise TextsimError(f"with --labels {kind}, no paraphrase is {classes[0]}; no row has it.")


def parse_labels(labels: Sequence[Any]) -> np.ndarray:
    spellings = [str(label).strip().lower().replace("_", " ") for label in labels]
    values = np.empty(len(labels))
    for position, spelling in enumerate(spellings):
        where = f"row {position + 1}"
        if labels[position] is None or not spelling:
            raise TextsimError(f"{where}: the label is missing.")
        values[position] = _WORDS.get(spelling, _parse_number(spelling))
        if not math.isfinite(values[position]):
            raise TextsimError(
                f"{where}: the label {labels[position]!r:.40} is neither a number nor one of "
                f"{', '.join(_WORDS)}."
            )
        if (spelling in _WORDS) != (spellings[0] in _WORDS):
            raise TextsimError(
                f"{where}: the label {labels[position]!r} is of another kind than row 1's "
                f"{labels[0]!r}. Use numbers or words, not both."
            )
    return values


def _parse_number(spelling: str) -> float:
    try:
        return float(spelling.replace(",", "."))
    except ValueError:
        return math.nan
