"""A whole file, of any format, into rows."""

import gzip
import logging
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .charsets import decode
from .columns import Content, without_blank_rows
from .csv_reader import read_delimited
from .formats import (
    EXTENSIONS,
    FORMAT_NAMES,
    STANDARD_INPUT,
    FileError,
    extension_of,
    name_of,
    naming_file,
)
from .json_records import read_json
from .options import ReadOptions
from .plain_text import read_text
from .rows import Rows

logger = logging.getLogger(__name__)

GZIP_SIGNATURE = b"\x1f\x8b"
NO_OPTIONS = ReadOptions()


def read_rows(path: Path, options: ReadOptions = NO_OPTIONS) -> Rows:
    """Read a file, or standard input if the path is "-". Wholly blank rows are left out."""
    with naming_file(path):
        data = _read_bytes(path)
        format = _format_of(path, options)
        content = _parse(data, format, path, options)
        table = without_blank_rows(content.table)
        if not table:
            raise FileError("is empty.")
    guessed = content.header_row if options.header_row is None else 0
    if guessed > 1:
        logger.warning(
            f"{name_of(path)}: took row {guessed} as the header; --header-row overrides."
        )
    return Rows(table, path, format, content.style, guessed)


def _format_of(path: Path, options: ReadOptions) -> str:
    extension = (options.format or extension_of(path) or "text").lower()
    if extension not in EXTENSIONS:
        raise FileError(f"{extension!r} is not a known format. Give --format: {FORMAT_NAMES}.")
    format = EXTENSIONS[extension]
    described_as_table = options.delimiter or options.header_row
    return "csv" if format == "text" and described_as_table else format


def _read_bytes(path: Path) -> bytes:
    with refusing_unreadable():
        data = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
        return gzip.decompress(data) if data.startswith(GZIP_SIGNATURE) else data


@contextmanager
def refusing_unreadable() -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileError(f"is a damaged gzip file: {error}.") from error
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}.") from error


def _parse(data: bytes, format: str, path: Path, options: ReadOptions) -> Content:
    # The libraries of the binary formats are slow to import.
    if format == "parquet":
        from .parquet import read_parquet

        return read_parquet(data)
    if format == "xlsx":
        from .xlsx.reader import read_workbook

        return read_workbook(data, options)
    source = decode(data, options.encoding)
    if source.guessed_code_page:
        logger.warning(
            f"{name_of(path)}: not UTF-8, so read as {source.guessed_code_page}; "
            "--encoding overrides."
        )
    if not source.text or source.text.isspace():
        return Content([])
    if format == "text":
        return read_text(source, options)
    return read_delimited(source, options) if format in ("csv", "tsv") else read_json(source)
