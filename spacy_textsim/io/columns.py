"""Columns of cells, and their names."""

import logging
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from ..core.names import free_name
from .cells import is_blank, read_object
from .formats import FileError, Style

logger = logging.getLogger(__name__)

SAMPLED_CELLS = 200
LISTED_NAMES = 40
MAX_DEPTH = 8  # of the nested fields that are listed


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

    def sample(self) -> "Column":
        """Filled cells from all over the column."""
        spread = self.take(range(0, len(self), len(self) // SAMPLED_CELLS + 1))
        if all(map(is_blank, spread.cells)):
            spread = self
        filled = [at for at, cell in enumerate(spread.cells) if not is_blank(cell)]
        return spread.take(filled[:SAMPLED_CELLS])

    def list_fields(self) -> list["Column"]:
        """A column `name.key` for each key of the objects in the cells."""
        objects = list(map(read_object, self.cells))
        keys = dict.fromkeys(key for one in objects for key in one)
        return [Column(f"{self.name}.{key}", [one.get(key) for one in objects]) for key in keys]


@dataclass(frozen=True)
class Content:
    """What the reader of one format finds in a file."""

    table: list[Column]
    style: Style = Style()
    header_row: int = 0


def list_leaves(table: Sequence[Column], depth: int = MAX_DEPTH) -> list[Column]:
    """A sample of each column or, if it holds objects, of each of their fields."""
    leaves = []
    for sample in (column.sample() for column in table):
        fields = sample.list_fields() if depth else []
        is_text = any(isinstance(cell, str) and not read_object(cell) for cell in sample.cells)
        leaves += [sample] if is_text or not fields else list_leaves(fields, depth - 1)
    return leaves


def leads_to(root: str, name: str) -> bool:
    """Whether `name` could be a field within the column `root`."""
    return folded(name).startswith(folded(root) + ".")


def match_columns(table: Sequence[Column], name: str) -> list[Column]:
    """By the exact name, else in any case, else as the path to a nested field: `a.b`."""
    return (
        [column for column in table if column.name == name]
        or [column for column in table if folded(column.name) == folded(name)]
        or [
            field
            for column in table
            if leads_to(column.name, name)
            for field in match_columns(column.list_fields(), name)
        ]
    )


def find_column(table: Sequence[Column], name: str) -> Column:
    found = match_columns(table, name)
    if len(found) != 1:
        raise refuse_columns(table, f"{len(found) or 'no'} columns are named {name!r}")
    return found[0]


def refuse_columns(table: Sequence[Column], cause: str, row: int | None = None) -> FileError:
    names = [repr(leaf.name) for leaf in list_leaves(table)]
    more = f" and {len(names) - LISTED_NAMES:,} more" if len(names) > LISTED_NAMES else ""
    listed = ", ".join(names[:LISTED_NAMES])
    return FileError(f"{cause}. The columns are {listed}{more}.", row=row)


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
    """Equal for names that differ in case, in spacing, or in how Unicode spells their letters."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def name_added_column(wanted: str, taken: Collection[str], source: str) -> str:
    """A name that is taken becomes name_2, with a warning."""
    name = free_name(wanted, taken)
    if name != wanted:
        logger.warning(f"{source}: {wanted!r} is kept; the new column is {name!r}.")
    return name


def distinct_names(columns: Sequence[Column]) -> list[str]:
    """The columns' names for formats in which a repeated name would hide a column."""
    originals = {column.name for column in columns}
    names: list[str] = []
    for column in columns:
        repeated = column.name in names
        names.append(free_name(column.name, originals.union(names)) if repeated else column.name)
    return names
