"""Which row of a CSV file or a sheet names the columns."""

import re
from collections.abc import Sequence
from typing import Any

from ..cells import as_text, is_blank
from ..columns import Column
from ..formats import FileError
from .signs import (
    has_default_name,
    is_code,
    is_label_name,
    is_number,
    is_phrase,
    is_text_name,
    is_usual_name,
    measure_width,
)

TOP_ROWS = 20  # a header is looked for among this many
IDENTIFIER = re.compile(r"[^\W_]+(_[^\W_]+)+|[Qq]\d+")

Row = Sequence[Any]


def find_header(top: Sequence[Row], header_row: int | None) -> tuple[int, list[str]]:
    """Return the header's row number, which is 0 if there is none, and the columns' names.

    A row that the user did not name must pass `check_header` once the text column is known.
    """
    filled = {number: row for number, row in enumerate(top, 1) if measure_width(row)}
    if not filled and not header_row:
        raise FileError("has no rows at its top. If they start further down, give --header-row.")
    if header_row == 0:
        width = len(next(iter(filled.values())))
        return 0, [f"column{number}" for number in range(1, width + 1)]
    number = header_row or _skip_titles(filled)
    if number not in filled:
        raise FileError(f"row {number} is empty, so it cannot be the --header-row.")
    return number, [as_text(cell) for cell in filled[number]]


def check_header(table: Sequence[Column], texts: Sequence[Column], row: int) -> None:
    """Refuse a header that may be the first row of data, which would be lost."""
    if not _is_header(table, texts):
        shown = ", ".join(column.name for column in texts or table)[:60]
        raise FileError(
            f"row {row} may be data ({shown!r}). Give --header-row 0 if there is no header, "
            f"or --header-row {row} if this is it."
        )


def _is_header(table: Sequence[Column], texts: Sequence[Column]) -> bool:
    names = [column.name for column in table]
    if has_default_name(names):  # unless "text" is a value: a ticket's channel, say
        return not (any(map(is_number, names)) and any(map(is_phrase, names)))
    if any(map(is_number, names)) or any(one.name and one.name in one.cells for one in table):
        return False
    if texts and all(is_text_name(one.name) or IDENTIFIER.fullmatch(one.name) for one in texts):
        return True
    over_codes = [column.name for column in table if _is_word_over_codes(column)]
    if any(is_phrase(column.name) for column in texts):  # a survey's question, or an answer
        return any(map(is_label_name, over_codes))
    return bool(over_codes) or any(map(is_label_name if texts else is_usual_name, names))


def _is_word_over_codes(column: Column) -> bool:
    cells = column.sample().cells
    is_word = bool(column.name.strip()) and not is_code(column.name)
    return is_word and bool(cells) and all(map(is_code, cells))


def _skip_titles(filled: dict[int, Row]) -> int:
    """Skip rows only on clear evidence, because a skipped row is missing from the output."""
    first, *others = filled
    widest, only_titles = measure_width(filled[first]), _is_title(filled[first])
    if widest > 1 and has_default_name(filled[first]):
        return first
    first_names, has_begun = _count_names(filled[first]), False
    for number in others:
        row, width = filled[number], measure_width(filled[number])
        names, set_apart = _count_names(row), number - 1 not in filled
        under_titles = only_titles and set_apart and not first_names
        if has_begun or width <= widest:
            is_named = names > 1 or (names > 0 and has_default_name(row))
            is_header = is_named and under_titles
            is_rival = not first_names and is_named and (not has_begun or set_apart)
            is_rival = is_rival or (names > 0 and under_titles)
        else:
            is_named = names > first_names or (names > 0 and has_default_name(row))
            is_header, is_rival = is_named or under_titles, widest == 1 or set_apart
        if is_header:
            return number
        if is_rival:
            raise FileError(
                f"either row {first} or row {number} could be the header. "
                "Say which with --header-row, or give --header-row 0 if there is none."
            )
        has_begun = has_begun or width == widest > 1
        widest, only_titles = max(widest, width), only_titles and _is_title(row)
    return first


def _is_title(row: Row) -> bool:
    return sum(not is_blank(cell) for cell in row) == 1


def _count_names(row: Row) -> int:
    """The usual names in a row that could be the header of a table of texts."""
    names = list(map(as_text, row))
    if any(map(is_number, row)) or not any(map(is_text_name, names)):
        return 0
    return sum(map(is_usual_name, names))
