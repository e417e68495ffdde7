"""How a delimited file separates its cells."""

import csv
import re
from collections.abc import Sequence

from .header import TEXT_NAMES, holds_data
from .options import ReadOptions

DELIMITERS = "\t;,|"  # for a header that holds two: names hold commas more often than tabs
EXCEL_HINT = re.compile(r"sep=([^\r\n])\r?$")
NAMES_TEXT = re.compile(
    rf'(^|[{DELIMITERS}])[ "]*({"|".join(TEXT_NAMES)})[ "]*([{DELIMITERS}]|\r?$)', re.IGNORECASE
)
SNIFFED_CHARACTERS = 2000  # the sniffer's time grows faster than its sample


def find_delimiter(top: Sequence[str], options: ReadOptions) -> tuple[str | None, bool]:
    """Return the delimiter, None for a single column, and whether a space follows it."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(DELIMITERS)
    # Only the header is sniffed: prose is full of commas and quotes, which mislead the sniffer.
    sample = _header_line(top, options.header_row)[:SNIFFED_CHARACTERS]
    try:
        dialect = sniffer.sniff(sample, options.delimiter or DELIMITERS)
    except csv.Error:
        return options.delimiter, False
    return dialect.delimiter, dialect.skipinitialspace and options.header_row != 0


def _header_line(top: Sequence[str], header_row: int | None) -> str:
    if header_row:
        return "".join(top[header_row - 1 : header_row])
    named = [
        line
        for line in top
        if NAMES_TEXT.search(line) and not holds_data(re.split(f"[{DELIMITERS}]", line))
    ]
    delimited = [line for line in top if not set(line).isdisjoint(DELIMITERS)]
    return next(iter(named + delimited), "")
