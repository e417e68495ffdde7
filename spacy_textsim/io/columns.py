"""Columns of cells, and their names."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from ..naming import free_name
from .cells import is_blank

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff"  # Thai, kana, Chinese
# Two words, or a run of a script that is written without spaces.
PROSE = re.compile(rf"[^\W\d_]\S*\s+\S*[^\W\d_]|[{UNSPACED}]{{4}}")
SAMPLED_CELLS = 200
SAMPLED_CHARACTERS = 200


class Column:
    def __init__(self, name: str, cells: list[Any], *, from_csv: bool = False) -> None:
        self.name = name
        self._cells = cells
        self.from_csv = from_csv  # such cells go back into a CSV as they are, formulas too

    def __len__(self) -> int:
        return len(self._cells)

    @property
    def cells(self) -> list[Any]:
        return self._cells

    def take(self, positions: Sequence[int]) -> "Column":
        cells = [self._cells[position] for position in positions]
        return Column(self.name, cells, from_csv=self.from_csv)

    def holds_prose(self) -> bool:
        """Whether most cells read as phrases, unlike ids, dates and one-word labels."""
        spread = self.take(range(0, len(self), len(self) // SAMPLED_CELLS + 1))
        sample = [cell for cell in spread.cells if not is_blank(cell)]
        phrases = sum(
            isinstance(cell, str) and bool(PROSE.search(cell, 0, SAMPLED_CHARACTERS))
            for cell in sample
        )
        return phrases > 0 and 2 * phrases >= len(sample)


def without_blank_rows(columns: list[Column]) -> list[Column]:
    count = len(columns[0]) if columns else 0
    blank: Collection[int] = range(count)
    for column in columns:
        cells = column.cells
        blank = {position for position in blank if is_blank(cells[position])}
        if not blank:
            return columns
    kept = [position for position in range(count) if position not in blank]
    return [column.take(kept) for column in columns]


def folded(name: str) -> str:
    return name.strip().casefold()


def distinct_names(columns: Sequence[Column]) -> list[str]:
    """The columns' names for formats in which a repeated name would hide a column."""
    originals = {column.name for column in columns}
    names: list[str] = []
    for column in columns:
        repeated = column.name in names
        names.append(free_name(column.name, originals.union(names)) if repeated else column.name)
    return names
