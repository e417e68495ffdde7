"""One text a line."""

import re
from collections.abc import Iterator
from itertools import islice

from .cells import as_text
from .charsets import Decoded
from .columns import Column, Content
from .formats import FORMAT_NAMES, FileError
from .layout import TOP_ROWS, looks_like_table
from .options import ReadOptions

JSON_START = re.compile(r'\s*(\[\s*"|(\[\s*)?\{\s*"[^"\n]*"\s*:)')


def read_text(source: Decoded, options: ReadOptions) -> Content:
    if options.format is None and _looks_structured(source):
        raise FileError(
            f"looks like a table or JSON, not one text a line. Give --format: {FORMAT_NAMES}."
        )
    return Content([Column("text", [line.rstrip("\r\n") for line in source.lines()])])


def _looks_structured(source: Decoded) -> bool:
    """Pipes have no extension, and spreadsheets save tab-separated tables as .txt."""
    top = [line.strip() for line in islice(source.lines(), TOP_ROWS) if line.strip()]
    return bool(JSON_START.match(source.text)) or (len(top) > 1 and looks_like_table(top))


def text_lines(column: Column) -> Iterator[str]:
    for number, text in enumerate(map(as_text, column.cells), 1):
        if "\n" in text or "\r" in text:
            raise FileError(f"row {number} holds a line break. Use .csv or .jsonl.")
        yield text + "\n"
