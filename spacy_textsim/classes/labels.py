"""Texts with classes, as users give them."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..core.errors import TextsimError
from ..core.texts import Text, get_strings, is_missing, list_values
from ..io.cells import read_written_list
from ..io.columns import folded
from ..io.formats import name_of
from ..io.rows import Rows
from ..text.cleaning.cleaner import Cleaner

Label = str | int | float | bool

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
    classes: Sequence[Label] = ()  # the labels, in the type that they were given
    given: Sequence[str] = ()  # the texts of all rows, also of those left out

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def is_multilabel(self) -> bool:
        return bool((self.targets.sum(axis=1) != 1).any())

    def take(self, positions: np.ndarray) -> Self:
        texts = [self.texts[position] for position in positions.tolist()]
        return replace(
            self, texts=texts, targets=self.targets[positions], rows=self.rows[positions]
        )

    def keep_classes(self, columns: np.ndarray) -> Self:
        labels, targets = [self.labels[column] for column in columns], self.targets[:, columns]
        narrow = replace(self, targets=np.ascontiguousarray(targets), labels=labels, classes=())
        return narrow.take(np.flatnonzero(targets.any(axis=1)))

    def extend(self, texts: list[str], targets: np.ndarray) -> Self:
        """With texts that are none of the user's labelled rows."""
        rows = np.pad(self.rows, (0, len(texts)), constant_values=-1)
        joined = np.vstack([self.targets, targets])
        return replace(self, texts=self.texts + texts, targets=joined, rows=rows)

    def clean(self, cleaner: Cleaner) -> Self:
        given = cleaner.clean(self.given)
        return replace(self, texts=[given[row] for row in self.rows.tolist()], given=given)


def rank_in_class(classes: np.ndarray) -> np.ndarray:
    """For each row, how many earlier rows have its class."""
    order = np.argsort(classes, kind="stable")
    ranks = np.arange(len(classes)) - classes[order].searchsorted(classes[order])
    return ranks[np.argsort(order)]


def read_classes(
    texts: Sequence[str], cells: Sequence[Any], known: list[str] | None = None
) -> LabelledTexts:
    """A cell holds a label or a list of them. Held-out texts are read with the `known` labels."""
    if len(texts) != len(cells):
        raise TextsimError(f"There are {len(texts):,} texts but {len(cells):,} labels.")
    if all(isinstance(cell, np.ndarray) and cell.dtype.kind in "biuf" for cell in cells):
        cells = _read_indicators(cells)
    given = [_name_labels(cell, row) for row, cell in enumerate(cells)]
    rows = range(len(texts))
    empty = {row for row in rows if not texts[row].strip()}
    # An empty list says "none of them".
    missing = {row for row in rows if not given[row] and not _is_list(cells[row])} - empty
    _report(empty, "have no text")
    if known is not None:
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
    values = {name: value for row in reversed(kept) for name, value in given[row].items()}
    classes = [values.get(label, label) for label in labels]
    labelled = [texts[row] for row in kept]
    return LabelledTexts(labelled, targets, labels, np.array(kept), classes, texts)


def _read_indicators(rows: Sequence[np.ndarray]) -> Sequence[Any]:
    """A matrix of 0 and 1, as scikit-learn has it, labels each text with its columns' numbers."""
    is_matrix = len({row.shape for row in rows}) == 1 and rows[0].size > 1
    return list(map(np.flatnonzero, rows)) if is_matrix and np.isin(rows, [0, 1]).all() else rows


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple | set | np.ndarray)


def _name_labels(cell: Any, row: int) -> dict[str, Label]:
    """The cell's labels by their names. Those that are not numbers or booleans are their names."""
    labels: dict[str, Label] = {}
    for value in cell if _is_list(cell) else [cell]:
        if isinstance(value, dict | bytes) or _is_list(value):
            raise TextsimError(f"row {row + 1}: {value!r:.40} is not a label or a list of labels.")
        if isinstance(value, np.number | np.bool_):
            value = value.item()
        # One missing cell turns a data frame's integers into floats.
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if not is_missing(value) and (name := " ".join(str(value).split())):
            labels[name] = value if type(value) in (int, float, bool) else name
    return labels


def _choose_spellings(names: list[str], known: list[str] | None) -> dict[str, str]:
    """Labels that differ only in case or spaces all get the commonest spelling."""
    commonest: dict[str, str] = {}
    counted = [name for name, _ in Counter(names).most_common()]
    spellings = {
        name: commonest.setdefault(folded(name).replace(" ", ""), name)
        for name in [*(known or ()), *counted]
    }
    for name, spelling in spellings.items():
        if name != spelling:
            logger.warning(f"Read the label {name!r} as {spelling!r}.")
    return spellings


def _report(rows: set[int], cause: str) -> None:
    if rows:
        logger.warning(f"Left out {len(rows):,} row(s) that {cause}: {name_rows(sorted(rows))}.")


def name_rows(rows: Sequence[int]) -> str:
    return ", ".join(str(row + 1) for row in rows[:10]) + ", ..." * (len(rows) > 10)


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


def read_columns(
    texts: Iterable[Text], labels: Iterable[Any], dev: tuple[Iterable[Text], Iterable[Any]] | None
) -> tuple[LabelledTexts, LabelledTexts | None]:
    """From lists, arrays or a data frame's columns."""

    def read(texts: Iterable[Text], cells: Iterable[Any], known: list[str] | None) -> LabelledTexts:
        listed = list(cells) if isinstance(cells, np.ndarray) else list_values(cells)
        return read_classes(get_strings(texts), listed, known)

    data = read(texts, labels, None)
    return data, read(*dev, data.labels) if dev else None


def read_label_cells(rows: Rows, label_column: str, separator: str | None) -> list[Any]:
    """A cell is a label, a list, a list written out, or labels parted by `separator`."""
    return [
        cell.split(separator) if separator and isinstance(cell, str) and cell.strip() else cell
        for cell in map(read_written_list, rows.values(label_column))
    ]


def read_class_rows(
    rows: Rows,
    columns: Sequence[str] | None,
    label_column: str,
    separator: str | None = None,
    known: list[str] | None = None,
) -> LabelledTexts:
    texts, cells = rows.texts(columns), read_label_cells(rows, label_column, separator)
    try:
        return read_classes(texts, cells, known)
    except TextsimError as error:
        raise TextsimError(f"{name_of(rows.path)}: {error}") from error
