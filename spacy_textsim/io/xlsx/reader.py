"""XLSX, in."""

import io
from functools import partial
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from ..columns import Column, Content, folded
from ..formats import FileError, Style
from ..layout import TOP_ROWS, find_header
from ..options import ReadOptions
from .numbers import pads_with_zeros, show
from .sheets import Sheet, SheetColumn


def read_workbook(data: bytes, options: ReadOptions) -> Content:
    try:
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), options.sheet)
        padding = set(filter(pads_with_zeros, _list_number_formats(data)))
    except (CalamineError, BadZipFile, ElementTree.ParseError) as error:
        raise FileError(f"is not readable as XLSX: {error}.") from error
    # Empty rows stay, so that --header-row counts as Excel does. Empty columns at the left go.
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    left = sheet.start[1] if sheet.start else 0
    grid = [list(map(_value, row[left:])) for row in grid]
    origin = Sheet(data, sheet.name)
    for (row, column), style in origin.styles.items() if padding else ():
        code, at = style.get("num_format", ""), column - left
        if code in padding and row < len(grid) and 0 <= at < len(grid[row]):
            grid[row][at] = show(grid[row][at], code)
    top = grid[: TOP_ROWS + (options.header_row or 0)]
    header_row, names = find_header(top, options.header_row)
    rows = range(header_row - 1, len(grid))
    table: list[Column] = [
        SheetColumn(name, [row[at] for row in grid[header_row:]], origin, left + at, rows)
        for at, name in enumerate(names)
    ]
    return Content(table, Style(bom=True, bare_values=header_row == 0), header_row)


def _list_number_formats(data: bytes) -> list[str]:
    """The workbook's own. None of the built-in ones pads with zeros."""
    if not is_zipfile(io.BytesIO(data)):
        return []  # an older kind of workbook under this name
    with ZipFile(io.BytesIO(data)) as archive:
        if "xl/styles.xml" not in archive.namelist():
            return []
        styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    return [one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/{*}numFmt")]


def _choose_sheet(book: CalamineWorkbook, name: str | None) -> Any:
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if name is None:
        visible = [
            load(sheet.name)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = [sheet for sheet in visible if sheet.height]
        cause = f"{len(sheets) or 'no'} visible sheets hold data"
    else:
        sheets = [load(title) for title in book.sheet_names if folded(title) == folded(name)]
        cause = f"no sheet is named {name!r}"
    if len(sheets) != 1:
        listed = ", ".join(map(repr, book.sheet_names))
        raise FileError(f"{cause}. Name one with --sheet: {listed}.")
    return sheets[0]


def _value(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= 2**53:
        return int(cell)  # a workbook stores the id 7 as 7.0
    return cell.value if isinstance(cell, CellError) else cell
