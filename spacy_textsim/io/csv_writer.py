"""CSV and TSV, out."""

import csv
import logging
import re
from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace

from .cells import as_text
from .charsets import BOM
from .columns import Column
from .formats import Style

# What a spreadsheet would run. A signed number is not run, so it stays a number.
FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?![\d.,]*(?:[eE][+-]?\d+)?\Z)")

logger = logging.getLogger(__name__)


def delimited_lines(table: list[Column], style: Style, delimiter: str) -> Iterator[str]:
    columns = _spell(table)
    records = islice(zip(*columns, strict=True), int(style.bare_values), None)
    bare = (
        style.bare_quotes
        and delimiter == "\t"
        and not any(re.search("[\t\r\n]", "".join(cells)) for cells in columns)
    )
    # writerow returns what write does. Only a CRLF terminator gets both CR and LF quoted.
    sink = SimpleNamespace(write=lambda line: line.removesuffix("\r\n"))
    join = delimiter.join if bare else csv.writer(sink, delimiter=delimiter).writerow
    if style.bom:
        yield BOM
    for record in records:
        yield join(record) + style.line_end


def _spell(table: list[Column]) -> list[list[str]]:
    """Each column's name and cells, as text that no spreadsheet will run."""
    columns, guarded = [], 0
    for column in table:
        cells = [column.name, *column.cells]
        if not column.from_csv:
            texts = list(map(as_text, cells))
            cells = ["'" + text if FORMULA.match(text) else text for text in texts]
            guarded += sum(map(str.__ne__, cells, texts))
        columns.append(cells)
    if guarded:
        logger.warning(
            f"Put an apostrophe before {guarded:,} cell(s) that a spreadsheet would run as a "
            "formula. Output to .xlsx or .jsonl keeps them unchanged."
        )
    return columns
