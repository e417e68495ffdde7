"""One text a line."""

import re
from collections.abc import Iterator
from itertools import islice

from .cells import as_text
from .columns import Column
from .decoding import Decoded
from .dialect import NAMES_TEXT
from .formats import FORMAT_NAMES, Content, FileError
from .header import TOP_ROWS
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
    if JSON_START.match(source.text):
        return True
    if len(top) < 2:
        return False
    has_header = top[0].lower() != "text" and NAMES_TEXT.search(top[0])
    return bool(has_header) or all("\t" in line for line in top)


def text_lines(column: Column) -> Iterator[str]:
    for number, text in enumerate(map(as_text, column.cells), 1):
        if "\n" in text or "\r" in text:
            raise FileError(f"row {number} holds a line break. Use .csv or .jsonl.")
        yield text + "\n"
