"""XLSX, in."""

import io
from functools import partial
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from .columns import Column, folded
from .formats import Content, FileError, Style
from .header import TOP_ROWS, find_header
from .options import ReadOptions


def read_workbook(data: bytes, options: ReadOptions) -> Content:
    try:
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), options.sheet)
    except CalamineError as error:
        raise FileError(f"is not readable as XLSX: {error}.") from error
    # Empty rows stay, so that --header-row counts as Excel does. Empty columns at the left go.
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    left = sheet.start[1] if sheet.start else 0
    top = [list(map(_value, row[left:])) for row in grid[: TOP_ROWS + (options.header_row or 0)]]
    header_row, names = find_header(top, options.header_row)
    table = [
        Column(name, [_value(row[position]) for row in grid[header_row:]])
        for position, name in enumerate(names, left)
    ]
    return Content(table, Style(bom=True, bare_values=header_row == 0), header_row)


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
