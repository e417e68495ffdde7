"""Columns that remember their place in a workbook, and so their cells' formats and links."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from python_calamine import CalamineWorkbook

from ..columns import Column


class Link(NamedTuple):
    target: str | None  # None within the workbook
    location: str | None = None
    tip: str | None = None


@dataclass(frozen=True)
class Sheet:
    """Formats are slow to read, so they wait until they are needed."""

    data: bytes
    title: str

    @property
    def styles(self) -> dict[tuple[int, int], dict[str, Any]]:
        return self._styles_and_formulas[0]

    @cached_property
    def links(self) -> dict[tuple[int, int], Link]:
        links = {place: Link(target) for place, target in self._styles_and_formulas[1].items()}
        book = CalamineWorkbook.from_filelike(io.BytesIO(self.data))
        sheet = book.get_sheet_by_name(self.title, load_merged_cells=False, load_hyperlinks=True)
        last_row, last_column = sheet.end or (0, 0)
        for link in sheet.hyperlinks:
            (top, left), (bottom, right) = link.range
            rows = range(top, min(bottom, last_row) + 1)
            for place in product(rows, range(left, min(right, last_column) + 1)):
                links[place] = Link(link.target, link.location, link.tooltip)
        return links

    @cached_property
    def _styles_and_formulas(self) -> tuple[dict[Any, dict[str, Any]], dict[Any, str]]:
        from .styles import read_styles

        return read_styles(self.data, self.title)


class SheetColumn(Column):
    def __init__(
        self, name: str, cells: list[Any], sheet: Sheet, position: int, rows: Sequence[int]
    ) -> None:
        super().__init__(name, cells)
        self.sheet = sheet
        self.position = position
        self.rows = rows  # of the name and of each cell, from 0

    def take(self, positions: Sequence[int]) -> Column:
        rows = [self.rows[0], *(self.rows[position + 1] for position in positions)]
        return SheetColumn(
            self.name, super().take(positions).cells, self.sheet, self.position, rows
        )
