"""A file's rows, and the texts in them."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

from .cells import ABSENT, as_text
from .columns import Column, find_column, match_columns, name_added_column, refuse_columns
from .formats import FileError, Style, name_of, naming_file
from .layout import find_texts

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Rows:
    """A file's data rows with every field, so that output can give them back unchanged."""

    table: list[Column]
    path: Path | None = None
    format: str = "jsonl"
    style: Style = Style()
    guessed_header: int = 0  # its row, if the file may have none and the user did not say

    def __post_init__(self) -> None:
        if len({len(column) for column in self.table}) > 1:
            lengths = {column.name: len(column) for column in self.table}
            raise ValueError(f"Columns differ in length: {lengths}")

    @classmethod
    def from_columns(cls, columns: Mapping[str, Iterable[Any]]) -> "Rows":
        return cls([]).with_columns(**columns)

    def __len__(self) -> int:
        return len(self.table[0]) if self.table else 0

    @property
    def columns(self) -> list[str]:
        return [column.name for column in self.table]

    def has_column(self, name: str) -> bool:
        return bool(match_columns(self.table, name))

    def values(self, column: str) -> list[Any]:
        return [None if cell is ABSENT else cell for cell in self.find_column(column).cells]

    def ids(self, column: str | None) -> Sequence[str | int]:
        """A distinct name for each row: its cell in the column, else its number from 1."""
        if column is None:
            return range(1, len(self) + 1)
        numbers: dict[str | int, int] = {}
        for number, cell in enumerate(self.values(column), 1):
            name = cell if type(cell) is int else as_text(cell)
            if name == "" or numbers.setdefault(name, number) != number:
                cause = "is missing" if name == "" else f"{name!r} is row {numbers[name]}'s too"
                with naming_file(self.path):
                    raise FileError(f"the id {cause}.", row=number)
        return list(numbers)

    def texts(self, columns: Sequence[str] | None = None) -> list[str]:
        """One text a row. The parts from several columns are joined by a newline."""
        parts = [self._texts_of(column) for column in self.choose_columns(columns, ["text"])]
        if len(parts) == 1:
            return parts[0]
        return ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)]

    def text_pairs(self, columns: Sequence[str] | None = None) -> list[tuple[str, str]]:
        if columns and len(columns) != 2:
            self._refuse(f"pairs need --column twice, not {len(columns)} time(s)")
        first, second = self.choose_columns(columns, ["text1", "text2"])
        return list(zip(self._texts_of(first), self._texts_of(second), strict=True))

    def with_columns(self, /, **added: Iterable[Any]) -> "Rows":
        """Add columns at the end. One whose name is taken becomes name_2, with a warning."""
        table = list(self.table)
        for wanted, cells in added.items():
            name = name_added_column(wanted, [column.name for column in table], name_of(self.path))
            table.append(Column(name, cells.tolist() if hasattr(cells, "tolist") else list(cells)))
        return replace(self, table=table, style=replace(self.style, bare_values=False))

    def take(self, positions: Iterable[int]) -> "Rows":
        chosen = list(map(int, positions))
        return replace(self, table=[column.take(chosen) for column in self.table])

    def choose_columns(self, names: Sequence[str] | None, defaults: list[str]) -> list[Column]:
        if names:
            return list(map(self.find_column, names))
        with naming_file(self.path):
            texts = find_texts(self.table, defaults, self.guessed_header)
        if not self.has_column(defaults[0]):
            listed = " and ".join(repr(column.name) for column in texts)
            logger.info(f"{name_of(self.path)}: read the texts under {listed}; --column overrides.")
        return texts

    def find_column(self, name: str) -> Column:
        with naming_file(self.path):
            return find_column(self.table, name)

    def _texts_of(self, column: Column) -> list[str]:
        with naming_file(self.path):
            cells = column.cells
        for number, cell in enumerate(cells, 1):
            if isinstance(cell, list | dict | bytes):
                kind = type(cell).__name__
                self._refuse(
                    f"{column.name!r} holds {kind} data; name a text with --column", number
                )
        # JSON can hold half an emoji (a lone surrogate), which tokenizers refuse.
        return [
            text if text.isascii() else text.encode(errors="replace").decode()
            for text in map(as_text, cells)
        ]

    def _refuse(self, cause: str, row: int | None = None) -> NoReturn:
        with naming_file(self.path):
            raise refuse_columns(self.table, cause, row)
