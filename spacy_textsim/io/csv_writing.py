"""CSV and TSV, out."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from types import SimpleNamespace
from typing import Any

from .cells import as_text
from .columns import Column
from .decoding import BOM
from .formats import Style

# What a spreadsheet would run. A signed number is not run, so it stays a number.
FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?![\d.,]*(?:[eE][+-]?\d+)?\Z)")


def delimited_lines(table: list[Column], style: Style, delimiter: str) -> Iterator[str]:
    names = [_spelled(column, [column.name])[0] for column in table]
    columns = [_spelled(column, column.cells) for column in table]
    records = chain([] if style.bare_values else [names], zip(*columns, strict=True))
    bare = (
        style.bare_quotes
        and delimiter == "\t"
        and not any(re.search("[\t\r\n]", "".join(cells)) for cells in [names, *columns])
    )
    # writerow returns what write does. Only a CRLF terminator gets both CR and LF quoted.
    sink = SimpleNamespace(write=lambda line: line.removesuffix("\r\n"))
    join = delimiter.join if bare else csv.writer(sink, delimiter=delimiter).writerow
    if style.bom:
        yield BOM
    for record in records:
        yield join(record) + style.line_end


def _spelled(column: Column, cells: list[Any]) -> list[str]:
    if column.from_csv:
        return cells
    return ["'" + text if FORMULA.match(text) else text for text in map(as_text, cells)]
