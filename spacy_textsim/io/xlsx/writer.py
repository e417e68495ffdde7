"""XLSX, out."""

import datetime
import io
import logging
import math
import re
import warnings
from typing import IO, Any

from xlsxwriter import Workbook

from ..cells import ShownNumber, as_text, is_null
from ..columns import Column
from ..formats import FileError
from .sheets import Link, SheetColumn

logger = logging.getLogger(__name__)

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
    # Packed in memory: on a full disk XlsxWriter would leave its archive open, to fail once more.
    packed = io.BytesIO()
    book = Workbook(packed, {"in_memory": True, "use_zip64": True})
    sheet = book.add_worksheet()
    dates = {kind: book.add_format({"num_format": code}) for kind, code in DATE_FORMATS.items()}
    formats: dict[int, Any] = {}
    lost_links = 0
    for position, column in enumerate(table):
        for row, cell in enumerate([column.name, *column.cells]):
            format = dates.get(type(cell))
            if isinstance(column, SheetColumn):
                place = column.rows[row], column.position
                if style := column.sheet.styles.get(place):
                    if id(style) not in formats:
                        formats[id(style)] = book.add_format(style)
                    format = formats[id(style)]
                if link := column.sheet.links.get(place):
                    lost_links += not _write_link(sheet, row, position, link)
                cell = cell.number if isinstance(cell, ShownNumber) else cell
            _write_cell(sheet, row, position, cell, format)
    book.close()
    file.write(packed.getbuffer())
    if lost_links:
        logger.warning(
            f"Wrote {lost_links:,} cell(s) without their links, which point within the input "
            "workbook, are of a rare kind or exceed Excel's limits."
        )


def _write_cell(sheet: Any, row: int, position: int, cell: Any, format: Any) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, position, cell, format)
    elif _is_exact_number(cell):
        sheet.write_number(row, position, cell, format)
    elif _is_exact_date(cell):
        sheet.write_datetime(row, position, cell, format)
    elif is_null(cell):
        sheet.write_blank(row, position, None, format)
    else:
        _write_text(sheet, row, position, as_text(cell), format)


def _write_link(sheet: Any, row: int, position: int, link: Link) -> bool:
    """The cell's value is written afterwards, over the text that this puts there."""
    if not link.target or link.target.startswith("#"):
        return False
    url = link.target + (f"#{link.location}" if link.location else "")
    is_file = not re.match(r"[A-Za-z][\w+.-]+:", url)
    with warnings.catch_warnings(action="ignore"):
        try:
            return sheet.write_url(row, position, "external:" * is_file + url, tip=link.tip) == 0
        except ValueError:  # a scheme that XlsxWriter does not know
            return False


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


def _write_text(sheet: Any, row: int, position: int, text: str, format: Any) -> None:
    if len(text.encode("utf-16-le")) // 2 > MAX_CHARACTERS:
        raise FileError(
            f"row {row}, column {position + 1}: a cell holds at most {MAX_CHARACTERS:,} "
            "characters. Use .csv or .parquet."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # write_string would take this for XlsxWriter's own markup and copy it unescaped.
        sheet.write_rich_string(row, position, text[0], text[1], text[2:], *filter(None, [format]))
    else:
        sheet.write_string(row, position, text, format)
