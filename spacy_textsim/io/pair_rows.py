"""Rows with two texts and a label, as labelled pairs."""

import logging
from pathlib import Path

from ..errors import TextsimError
from ..training.label_kinds import LabelKind
from ..training.labelled_pairs import LabelledPairs
from ..training.pair_labels import LabelScale, parse_labels
from .formats import name_of
from .options import ReadOptions
from .reading import read_rows

logger = logging.getLogger(__name__)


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
