"""CSV and TSV, in."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from .columns import Column
from .decoding import Decoded
from .dialect import EXCEL_HINT, find_delimiter
from .formats import Content, FileError, Style
from .header import TOP_ROWS, find_header
from .options import ReadOptions

WHOLE_LINES = "\x1f"  # stands in for the delimiter of a single column, whose commas are text


class QuoteError(FileError):
    pass


def read_delimited(source: Decoded, options: ReadOptions) -> Content:
    csv.field_size_limit(max(csv.field_size_limit(), len(source.text)))
    top = list(islice(source.lines(), TOP_ROWS + (options.header_row or 0)))
    if hint := EXCEL_HINT.match(top[0]):
        options = replace(options, delimiter=options.delimiter or hint[1])
        source, top[0] = replace(source, text=source.text[hint.end(1) :]), ""
    delimiter, spaced = find_delimiter(top, options)
    style = Style(
        delimiter=delimiter,
        line_end="\r\n" if any(line.endswith("\r\n") for line in top[:2]) else "\n",
        bom=not source.plain_utf8,
        bare_values=options.header_row == 0,
    )
    try:
        return _read(_records(source, style, spaced), style, options.header_row)
    except QuoteError:
        if delimiter != "\t":
            raise
    # TSV has two standards: a spreadsheet's, with quoting, and IANA's, without.
    style = replace(style, bare_quotes=True)
    return _read(_records(source, style, spaced), style, options.header_row)


def _records(source: Decoded, style: Style, spaced: bool) -> Iterator[tuple[int, list[str]]]:
    """Yield each record with the line on which it starts."""
    reader = csv.reader(
        source.lines(),
        delimiter=style.delimiter or WHOLE_LINES,
        quotechar=None if style.bare_quotes else '"',
        skipinitialspace=spaced,
        strict=True,
    )
    line = 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        raise QuoteError(
            f"line {line}: a quoted cell is not closed, or holds a quote that is not doubled. "
            "Mend it, or check --delimiter."
        ) from error


def _read(
    records: Iterator[tuple[int, list[str]]], style: Style, header_row: int | None
) -> Content:
    top = list(islice(records, TOP_ROWS + (header_row or 0)))
    header_row, names = find_header([record for _, record in top], header_row)
    width = len(names)
    cells: list[str] = []  # one flat list: a list a row would double the memory
    trailing = None  # whether rows end in a delimiter that the header lacks; all must agree
    for line, record in chain(top[header_row:], records):
        if not any(map(str.strip, record)):
            continue
        if trailing is None:
            trailing = record[width:] == [""]
        if len(record) != width + trailing or (trailing and record.pop()):
            raise FileError(
                f"line {line} does not have the table's {width} cell(s). Quote the cells that "
                "hold a delimiter or a line break, or check --delimiter and --header-row."
            )
        cells += record
    table = [Column(name, cells[at::width], from_csv=True) for at, name in enumerate(names)]
    return Content(table, style, header_row)
