"""Rows with a label or a list of labels, as texts with classes."""

from collections.abc import Sequence

from ..errors import TextsimError
from ..features.class_labels import LabelledTexts, read_classes
from .cells import read_written_list
from .formats import name_of
from .rows import Rows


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
