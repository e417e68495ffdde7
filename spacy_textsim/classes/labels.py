"""Texts with classes, as users give them."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.errors import TextsimError
from ..io.cells import read_written_list
from ..io.formats import name_of
from ..io.rows import Rows

MAX_ROWS = 1_000_000
MAX_ROWS_TIMES_CLASSES = 300_000_000
# With more classes than this, and labels that so seldom repeat, the labels are taken for ids.
MAX_UNREPEATED_CLASSES, UNREPEATED_SHARE = 1000, 0.8

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class LabelledTexts:
    texts: list[str]
    targets: np.ndarray  # bool (texts, classes)
    labels: list[str]
    rows: np.ndarray  # each text's position in what the user gave

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def is_multilabel(self) -> bool:
        return bool((self.targets.sum(axis=1) != 1).any())

    def take(self, positions: np.ndarray) -> "LabelledTexts":
        texts = [self.texts[position] for position in positions.tolist()]
        return LabelledTexts(texts, self.targets[positions], self.labels, self.rows[positions])


def read_classes(
    texts: Sequence[str], cells: Sequence[Any], known: list[str] | None = None
) -> LabelledTexts:
    """A cell holds a label or a list of them. Held-out texts are read with the `known` labels."""
    if len(texts) != len(cells):
        raise TextsimError(f"There are {len(texts):,} texts but {len(cells):,} labels.")
    if all(isinstance(cell, np.ndarray) and cell.dtype.kind in "biuf" for cell in cells):
        cells = _read_indicators(cells)
    given = [_list_labels(cell, row) for row, cell in enumerate(cells)]
    rows = range(len(texts))
    empty = {row for row in rows if not texts[row].strip()}
    # An empty list says "none of them".
    missing = {row for row in rows if not given[row] and not _is_list(cells[row])} - empty
    _report(empty, "have no text")
    _report(missing, "have no label")
    kept = [row for row in rows if row not in empty and row not in missing]
    spellings = _choose_spellings([name for row in kept for name in given[row]], known)
    labels = known or sorted(set(spellings.values()))
    columns = {label: column for column, label in enumerate(labels)}
    unknown = {row for row in kept if any(spellings[name] not in columns for name in given[row])}
    _report(unknown, "have a label that no training text has")
    kept = [row for row in kept if row not in unknown]
    if known is None:
        _check_repeats(sum(len(given[row]) for row in kept), labels)
    _check_size(len(kept), labels)
    targets = np.zeros((len(kept), len(labels)), bool)
    for position, row in enumerate(kept):
        for name in given[row]:
            targets[position, columns[spellings[name]]] = True
    if known is None and (several := int((targets.sum(axis=1) != 1).sum())):
        logger.info(f"{several:,} row(s) have several labels or none, so classes are independent.")
    return LabelledTexts([texts[row] for row in kept], targets, labels, np.array(kept))


def _read_indicators(rows: Sequence[np.ndarray]) -> Sequence[Any]:
    """A matrix of 0 and 1, as scikit-learn has it, labels each text with its columns' numbers."""
    is_matrix = len({row.shape for row in rows}) == 1 and rows[0].size > 1
    return list(map(np.flatnonzero, rows)) if is_matrix and np.isin(rows, [0, 1]).all() else rows


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple | set | np.ndarray)


def _list_labels(cell: Any, row: int) -> list[str]:
    names = []
    for value in cell if _is_list(cell) else [cell]:
        if isinstance(value, dict | bytes) or _is_list(value):
            raise TextsimError(f"row {row + 1}: {value!r:.40} is not a label or a list of labels.")
        # NaN and NA, which equal nothing, are how data frames say "missing".
        if value is not None and isinstance(is_same := value == value, bool | np.bool_) and is_same:
            is_whole = isinstance(value, float) and value.is_integer()
            names.append(" ".join(str(int(value) if is_whole else value).split()))
    return list(filter(None, names))


def _choose_spellings(names: list[str], known: list[str] | None) -> dict[str, str]:
    """Labels that differ only in case or spaces all get the commonest spelling."""
    commonest: dict[str, str] = {}
    counted = [name for name, _ in Counter(names).most_common()]
    spellings = {
        name: commonest.setdefault(name.casefold().replace(" ", ""), name)
        for name in [*(known or ()), *counted]
    }
    for name, spelling in spellings.items():
        if name != spelling:
            logger.warning(f"Read the label {name!r} as {spelling!r}.")
    return spellings


def _report(rows: set[int], cause: str) -> None:
    if rows:
        shown = ", ".join(str(row + 1) for row in sorted(rows)[:10]) + ", ..." * (len(rows) > 10)
        logger.warning(f"Left out {len(rows):,} row(s) that {cause}: {shown}.")


def _check_repeats(uses: int, labels: list[str]) -> None:
    if len(labels) > max(MAX_UNREPEATED_CLASSES, UNREPEATED_SHARE * uses):
        raise TextsimError(
            f"The {uses:,} labels name {len(labels):,} classes, so they look like ids. Check the "
            "label column. To find the nearest of many single texts, use `textsim search`."
        )


def _check_size(rows: int, labels: list[str]) -> None:
    if not rows or not labels:
        raise TextsimError("No row has both a text and a label.")
    if len(labels) < 2:
        raise TextsimError(f"Every row has the label {labels[0]!r}. Give at least two classes.")
    if rows > MAX_ROWS or rows * len(labels) > MAX_ROWS_TIMES_CLASSES:
        raise TextsimError(
            f"There are {rows:,} rows in {len(labels):,} classes. The limits are {MAX_ROWS:,} rows "
            f"and {MAX_ROWS_TIMES_CLASSES:,} rows times classes. Check the label column, or sample."
        )


def read_class_rows(
    rows: Rows,
    columns: Sequence[str] | None,
    label_column: str,
    separator: str | None = None,
    known: list[str] | None = None,
) -> LabelledTexts:
    """A cell is a label, a list, a list written out, or labels parted by `separator`."""
    texts = rows.texts(columns)
    cells = [
        cell.split(separator) if separator and isinstance(cell, str) and cell.strip() else cell
        for cell in map(read_written_list, rows.values(label_column))
    ]
    try:
        return read_classes(texts, cells, known)
    except TextsimError as error:
        raise TextsimError(f"{name_of(rows.path)}: {error}") from error
