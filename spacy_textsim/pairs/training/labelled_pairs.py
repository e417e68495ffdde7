"""Rows with two texts and a label, as labelled pairs."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...core.errors import TextsimError
from ...core.splits import DEV_FOLDS, choose_dev_rows
from ...core.texts import number_distinct
from ...io.formats import name_of
from ...io.options import ReadOptions
from ...io.readers import read_rows
from ...text.cleaning.cleaner import Cleaner
from ...text.cleaning.set_aside import survey
from ..docs import DEFAULT_LABEL, join_pair, name_labels
from .label_kinds import LabelKind
from .labels import LabelScale, parse_labels

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class LabelledPairs:
    pairs: Sequence[tuple[str, str]]
    targets: np.ndarray  # (pairs, 1 or 2), from `LabelScale.to_targets`

    def __len__(self) -> int:
        return len(self.pairs)

    @property
    def texts(self) -> list[str]:
        return [text for pair in self.pairs for text in pair]

    def clean(self, cleaner: Cleaner) -> "LabelledPairs":
        said = cleaner.clean(self.texts)
        return LabelledPairs(list(zip(said[::2], said[1::2], strict=True)), self.targets)

    def take(self, positions: np.ndarray) -> "LabelledPairs":
        return LabelledPairs([self.pairs[at] for at in positions], self.targets[positions])

    def hold_out(self, seed: int = 0) -> tuple["LabelledPairs", "LabelledPairs"]:
        """Train and dev. Pairs with the same first text stay on one side, if there are enough."""
        if len(self) >= DEV_FOLDS:
            classes = self.targets[:, 0] > self.targets[:, 0].mean()
            _, by_first_text = number_distinct(first for first, _ in self.pairs)
            for groups in (by_first_text, np.arange(len(self))):
                is_dev = choose_dev_rows(groups, classes, seed)
                is_mixed = set(classes[is_dev]) == set(classes[~is_dev])
                if is_mixed and groups.max() + 1 >= DEV_FOLDS:
                    return self.take(np.flatnonzero(~is_dev)), self.take(np.flatnonzero(is_dev))
        raise TextsimError(
            f"{len(self)} pairs are too few to hold some out. Give at least {DEV_FOLDS}, "
            "with two paraphrases and two other pairs, or a --dev file."
        )

    def make_docs(self, nlp: Language, key: str = DEFAULT_LABEL) -> Iterator[Doc]:
        for pair, targets in zip(self.pairs, self.targets.tolist(), strict=True):
            doc = nlp.make_doc(join_pair(*pair))
            doc.cats = dict(zip(name_labels(key), targets, strict=False))
            yield doc


def clean_splits(
    cleaner: Cleaner, training: LabelledPairs, dev: LabelledPairs
) -> tuple[LabelledPairs, LabelledPairs]:
    said = training.clean(cleaner)
    if summary := survey(cleaner, training.texts, said.texts).summary:
        logger.info(summary)
    return said, dev.clean(cleaner)


def read_labelled_pairs(
    path: Path,
    reading: ReadOptions,
    columns: list[str] | None,
    label_column: str,
    scale: LabelScale | None = None,
    kind: LabelKind | None = None,
) -> tuple[LabelledPairs, LabelScale]:
    """The pairs, and the scale of their labels. A dev file is read on the training file's."""
    rows = read_rows(path, reading)
    pairs, labels = rows.text_pairs(columns), rows.values(label_column)
    try:
        values = parse_labels(labels)
        if scale is None:
            scale = LabelScale.infer(values, kind)
            if scale != LabelScale(0, 1, three_way=False):
                logger.info(f"{name_of(path)}: read the labels {scale}.")
        return LabelledPairs(pairs, scale.to_targets(values)), scale
    except TextsimError as error:
        raise TextsimError(f"{name_of(path)}: {error}") from error


def read_splits(
    path: Path,
    dev: Path | None,
    reading: ReadOptions,
    columns: list[str] | None,
    label_column: str,
    kind: LabelKind | None = None,
) -> tuple[LabelledPairs, LabelledPairs]:
    pairs, scale = read_labelled_pairs(path, reading, columns, label_column, kind=kind)
    if dev is None:
        return pairs.hold_out()
    dev_pairs, _ = read_labelled_pairs(dev, reading, columns, label_column, scale)
    if not len(dev_pairs):
        raise TextsimError(f"{name_of(dev)}: there are no rows.")
    return pairs, dev_pairs
