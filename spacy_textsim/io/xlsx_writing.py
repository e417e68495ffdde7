"""XLSX, out."""

import datetime
import math
from typing import IO, Any

from xlsxwriter import Workbook

from .cells import as_text, is_null
from .columns import Column
from .formats import FileError

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767
MAX_EXACT_INTEGER = 10**15  # Excel keeps 15 digits
DATE_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def write_workbook(table: list[Column], file: IO[bytes]) -> None:
    if len(table) > MAX_COLUMNS or any(len(column) >= MAX_ROWS for column in table):
        raise FileError(
            f"a sheet holds at most {MAX_ROWS - 1:,} rows and {MAX_COLUMNS:,} columns. "
            "Use .csv or .parquet."
        )
    book = Workbook(file, {"in_memory": True, "use_zip64": True})
    sheet = book.add_worksheet()
    formats = {kind: book.add_format({"num_format": code}) for kind, code in DATE_FORMATS.items()}
    for position, column in enumerate(table):
        for row, cell in enumerate([column.name, *column.cells]):
            if isinstance(cell, bool):
                sheet.write_boolean(row, position, cell)
            elif _is_exact_number(cell):
                sheet.write_number(row, position, cell)
            elif _is_exact_date(cell):
                sheet.write_datetime(row, position, cell, formats[type(cell)])
            elif not is_null(cell):
                _write_text(sheet, row, position, as_text(cell))
    book.close()


def _is_exact_number(cell: Any) -> bool:
    if isinstance(cell, int):
        return abs(cell) < MAX_EXACT_INTEGER
    return isinstance(cell, float) and math.isfinite(cell)


def _is_exact_date(cell: Any) -> bool:
    """Excel knows no time zones and no microseconds, and its calendar is wrong before 1901."""
    return (
        type(cell) in DATE_FORMATS
        and getattr(cell, "tzinfo", None) is None
        and getattr(cell, "microsecond", 0) % 1000 == 0
        and getattr(cell, "year", 1901) > 1900
    )


def _write_text(sheet: Any, row: int, position: int, text: str) -> None:
    if len(text.encode("utf-16-le")) // 2 > MAX_CHARACTERS:
        raise FileError(
            f"row {row}, column {position + 1}: a cell holds at most {MAX_CHARACTERS:,} "
            "characters. Use .csv or .parquet."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # write_string would take this for XlsxWriter's own markup and copy it unescaped.
        sheet.write_rich_string(row, position, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, position, text)
