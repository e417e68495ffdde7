"""Which row of a CSV file or a sheet names the columns."""

import re
from collections.abc import Sequence
from typing import Any

from .cells import as_text, is_blank
from .columns import SAMPLED_CHARACTERS, UNSPACED, folded
from .formats import FileError

TOP_ROWS = 20  # a header is looked for among this many
TEXT_NAMES = ("text", "text1")
# Three words, a closing mark, or a long run without spaces. Columns' names are mostly shorter.
SENTENCE = re.compile(rf"\w\S*\s+\w\S*\s+\w|[?!？！。]$|\s\w+\.$|[{UNSPACED}]{{7}}")

Row = Sequence[Any]


def find_header(top: Sequence[Row], header_row: int | None) -> tuple[int, list[str]]:
    """Return the header's row number, which is 0 if there is none, and the columns' names."""
    filled = {number: row for number, row in enumerate(top, 1) if _extent(row)}
    if not filled and not header_row:
        raise FileError("has no rows at its top. If they start further down, give --header-row.")
    if header_row == 0:
        width = len(next(iter(filled.values())))
        return 0, [f"column{number}" for number in range(1, width + 1)]
    number = header_row or _below_titles(filled)
    if number not in filled:
        raise FileError(f"row {number} is empty, so it cannot be the --header-row.")
    names = [as_text(cell) for cell in filled[number]]
    may_be_data = not _names_text(names) or any(map(is_sentence, names))
    if not header_row and may_be_data and any(name.isdecimal() for name in names):
        raise FileError(
            f"row {number} looks like data. Give --header-row 0 if there is no header, "
            f"or --header-row {number} if this is it."
        )
    return number, names


def is_sentence(cell: str) -> bool:
    return bool(SENTENCE.search(cell.strip()[:SAMPLED_CHARACTERS]))


def holds_data(row: Row) -> bool:
    return any(cell.strip().isdecimal() or is_sentence(cell) for cell in map(as_text, row))


def _below_titles(filled: dict[int, Row]) -> int:
    """Skip rows only on clear evidence, because a skipped row is missing from the output."""
    first, *others = filled
    if _names_text(filled[first]):
        return first
    widest, only_titles = _extent(filled[first]), _is_title(filled[first])
    for number in others:
        row = filled[number]
        wider, set_apart = _extent(row) > widest, number - 1 not in filled
        # In a row of the table, "text" is a value: a ticket's channel, say.
        named = _names_text(row) and (wider or only_titles or not holds_data(row))
        if (wider and named) or (only_titles and set_apart and (wider or named)):
            return number
        if named or (wider and (widest == 1 or set_apart)):
            raise FileError(
                f"either row {first} or row {number} could be the header. "
                "Say which with --header-row, and check --delimiter."
            )
        if _extent(row) == widest > 1:
            break  # the table has begun
        widest, only_titles = max(widest, _extent(row)), only_titles and _is_title(row)
    return first


def _extent(row: Row) -> int:
    """The row's width up to its last filled cell."""
    return max((number for number, cell in enumerate(row, 1) if not is_blank(cell)), default=0)


def _is_title(row: Row) -> bool:
    return sum(not is_blank(cell) for cell in row) == 1


def _names_text(row: Row) -> bool:
    return any(folded(as_text(cell)) in TEXT_NAMES for cell in row)
