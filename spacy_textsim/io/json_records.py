"""JSON and JSON Lines. One reader serves both, since each is often saved under the other's name."""

import json
import re
from collections.abc import Iterator
from typing import Any

from .cells import ABSENT, SpelledFloat, as_json
from .charsets import Decoded
from .columns import Column, Content, distinct_names
from .formats import FileError, Style

NEXT_VALUE = re.compile(r"\S")


def read_json(source: Decoded) -> Content:
    cells: dict[str, list[Any]] = {}
    count, only_strings = 0, True
    for record in _records(source.text):
        if isinstance(record, dict):
            only_strings = False
        elif record is None or isinstance(record, str):
            record = {"text": record} if record else {}
        else:
            raise FileError("is neither an object nor a string.", row=count + 1)
        for key, value in record.items():
            column = cells.setdefault(key, [])
            if len(column) < count:
                column += [ABSENT] * (count - len(column))
            column.append(value)
        count += 1
    table = [Column(key, found + [ABSENT] * (count - len(found))) for key, found in cells.items()]
    return Content(table, Style(bare_values=only_strings))


def _records(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(parse_float=_number, object_pairs_hook=_object)
    end = 0
    while start := NEXT_VALUE.search(text, end):
        is_first = end == 0
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            cause = f"is not valid JSON: {error.msg}: column {error.colno}."
            raise FileError(cause, line=error.lineno) from error
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, start.start()) + 1
            raise FileError(f"in the value that starts here: {error}.", line=line) from error
        is_whole_file = is_first and not NEXT_VALUE.search(text, end)
        yield from value if is_whole_file and isinstance(value, list) else [value]


def _number(spelling: str) -> float:
    number = float(spelling)
    return number if repr(number) == spelling else SpelledFloat(spelling)


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(members)
    if len(record) < len(members):
        keys = [key for key, _ in members]
        raise ValueError(f"an object repeats the key {max(record, key=keys.count)!r}")
    return record


def json_lines(table: list[Column], style: Style) -> Iterator[str]:
    return (record + "\n" for record in _spelled_records(table, style))


def json_list(table: list[Column], style: Style) -> Iterator[str]:
    yield "["
    for position, record in enumerate(_spelled_records(table, style)):
        yield (",\n  " if position else "\n  ") + record
    yield "\n]\n"


def _spelled_records(table: list[Column], style: Style) -> Iterator[str]:
    if style.bare_values and len(table) == 1:
        yield from map(as_json, table[0].cells)
        return
    keys = [as_json(name) + ": " for name in distinct_names(table)]
    for row in zip(*(column.cells for column in table), strict=True):
        members = zip(keys, row, strict=True)
        present = [key + as_json(cell) for key, cell in members if cell is not ABSENT]
        yield "{" + ", ".join(present) + "}"
