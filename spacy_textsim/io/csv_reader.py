"""CSV and TSV, in."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from .charsets import Decoded
from .columns import Column, Content
from .formats import FileError, Style
from .layout import TOP_ROWS, Dialect, find_dialect, find_header
from .options import ReadOptions

EXCEL_HINT = re.compile(r"sep=([^\r\n])(?=[\r\n])")


def read_delimited(source: Decoded, options: ReadOptions) -> Content:
    if hint := EXCEL_HINT.match(source.text):
        options = replace(options, delimiter=options.delimiter or hint[1])
        source = replace(source, text=source.text[hint.end() :])
    dialect = find_dialect(source, options)
    records = _records(source, dialect)
    top = list(islice(records, TOP_ROWS + (options.header_row or 0)))
    header_row, names = find_header([record for _, record in top], options.header_row)
    style = Style(
        delimiter=dialect.delimiter,
        line_end="\r\n" if any(one.endswith("\r\n") for one in islice(source.lines(), 2)) else "\n",
        bom=not source.plain_utf8,
        bare_quotes=dialect.bare_quotes,
        bare_values=header_row == 0,
    )
    return Content(_read_columns(chain(top[header_row:], records), names), style, header_row)


def _records(source: Decoded, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """Yield each record with the line on which it starts."""
    reader, line = dialect.read(source.lines(), strict=True), 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(
            f"line {line}: a quoted cell is not closed, or holds a quote that is not doubled. "
            "Mend it, or give --quoting none if quotation marks are part of the texts."
        ) from error


def _read_columns(records: Iterator[tuple[int, list[str]]], names: list[str]) -> list[Column]:
    width = len(names)
    cells: list[str] = []  # one flat list: a list a row would double the memory
    trailing = None  # whether rows end in a delimiter that the header lacks; all must agree
    for line, record in records:
        if not any(map(str.strip, record)):
            continue
        if trailing is None:
            trailing = record[width:] == [""]
        if len(record) != width + trailing or (trailing and record.pop()):
            raise FileError(
                f"line {line} does not have the table's {width} cell(s). Quote the cells that "
                "hold a delimiter or a line break, or check --delimiter and --header-row. "
                "For a single column, give --delimiter none."
            )
        cells += record
    return [Column(name, cells[at::width], from_csv=True) for at, name in enumerate(names)]
