"""How a delimited file separates and quotes its cells."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ..charsets import Decoded
from ..formats import FileError
from ..options import NO_DELIMITER, ReadOptions
from .header import TOP_ROWS
from .signs import has_default_name, is_code, is_usual_name, measure_width

DELIMITERS = "\t;,|"  # for a header that holds two: names hold commas more often than tabs
WHOLE_LINES = "\x1f"  # stands in for the delimiter of a single column, whose commas are text


@dataclass(frozen=True)
class Dialect:
    delimiter: str | None  # None for a single column
    spaced: bool = False  # a space follows each delimiter
    bare_quotes: bool = False  # quotation marks are ordinary characters

    def read(self, lines: Iterator[str], strict: bool = False) -> Any:
        return csv.reader(
            lines,
            delimiter=self.delimiter or WHOLE_LINES,
            quotechar=None if self.bare_quotes else '"',
            skipinitialspace=self.spaced,
            strict=strict,
        )


def find_dialect(source: Decoded, options: ReadOptions) -> Dialect:
    csv.field_size_limit(max(csv.field_size_limit(), len(source.text)))
    start, dialect = 0, Dialect(None)
    if options.delimiter != NO_DELIMITER:
        found = [_find_table(source, one, options) for one in options.delimiter or DELIMITERS]
        default = ((False, 0, 0), Dialect(options.delimiter))
        (_, start, _), dialect = min(filter(None, found), key=lambda one: one[0], default=default)
    if options.quoting:
        return replace(dialect, bare_quotes=options.quoting == "none")
    return replace(dialect, bare_quotes=_has_bare_quotes(source, dialect.delimiter, start))


def looks_like_table(lines: list[str]) -> bool:
    names = re.split(f"[{DELIMITERS}]", lines[0].replace('"', ""))
    return (len(names) > 1 and has_default_name(names)) or all("\t" in line for line in lines)


def _find_table(
    source: Decoded, delimiter: str, options: ReadOptions
) -> tuple[tuple[bool, int, int], Dialect] | None:
    """The dialect, if this delimiter makes a table, after a rank in which the least is the best."""
    skipped = max(0, (options.header_row or 0) - 1)
    plain = Dialect(delimiter, bare_quotes=options.quoting == "none")
    top = list(islice(plain.read(source.lines()), skipped + TOP_ROWS))
    filled = [at for at in range(skipped, len(top)) if measure_width(top[at])]
    fallback = None
    for at in filled if options.header_row is None else filled[:1]:
        if len(row := top[at]) < 2:
            continue
        is_first = at == filled[0]
        spaced = delimiter in ",;|" and all(cell.startswith(" ") for cell in row[1:])
        dialect = replace(plain, spaced=spaced)
        records = islice(dialect.read(source.lines()), at, at + TOP_ROWS)
        row, *below = filter(measure_width, records)
        usual = sum(map(is_usual_name, row))
        is_regular = all(len(one) == len(row) or one[len(row) :] == [""] for one in below)
        if spaced and options.header_row == 0 and not options.delimiter:
            if is_regular and below:
                raise FileError(
                    f"its rows may be whole texts, or cells parted by {delimiter!r}. "
                    f"Give --delimiter {NO_DELIMITER} or --delimiter {delimiter!r}."
                )
            return None
        # In prose a space follows a comma, and the rows do not all have as many.
        is_named = usual == len(row) and (is_first or not spaced)
        may_head = has_default_name(row) if spaced else usual or not any(map(is_code, row))
        if is_named or (is_regular and (is_first or (below and may_head))):
            return (False, at, -usual), dialect
        if is_first and (not spaced or has_default_name(row) or options.delimiter):
            fallback = (True, at, -usual), dialect  # reading will name the irregular line
    return fallback


def _has_bare_quotes(source: Decoded, delimiter: str | None, start: int) -> bool:
    """Many programs write TSV, or a single column, without quoting. Spreadsheets do quote."""
    if '"' not in source.text:
        return False
    lines = (line for line in islice(source.lines(), start, None) if line.strip())
    header = next(lines, "")
    if delimiter and any(line.count(delimiter) != header.count(delimiter) for line in lines):
        return False  # only quoting can make this a table
    edge = re.escape(delimiter or "") + r"\r\n"
    pattern = re.compile(rf'"(?<![^{edge}]")([^"]*+(?:""[^"]*+)*+)"(?![^{edge}])')
    parts = pattern.split(source.text)
    outside, quoted = "".join(parts[::2]), parts[1::2]
    spanning = [cell for cell in quoted if "\n" in cell or "\r" in cell]
    if delimiter is None:
        if not spanning:
            return '"' in outside
        in_doubt = '"' in outside or "," in outside
    else:
        if delimiter == "\t" and '"' in outside:
            return True
        holds_cells = re.compile("\t" if delimiter == "\t" else rf"{re.escape(delimiter)}\S")
        is_needless = '"' not in header and not re.search('[,;"\t]', "".join(quoted))
        in_doubt = any(map(holds_cells.search, spanning)) or (delimiter == "\t" and is_needless)
    if in_doubt and not any('""' in cell for cell in quoted):
        raise FileError(
            f"the quotation marks around {(spanning or quoted)[0][:40]!r} may be part of the text. "
            "Give --quoting none if they are, or --quoting standard if they enclose one cell."
        )
    return False
