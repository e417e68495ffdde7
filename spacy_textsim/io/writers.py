"""Rows and pages into files, or onto standard output."""

import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, cast

from ..core.atomic import check_parent, replacing_file
from ..core.errors import TextsimError
from ..core.terminal import escape_controls, printing
from .csv_writer import delimited_lines
from .formats import EXTENSIONS, STANDARD_INPUT, extension_of, is_gzipped, naming_file
from .json_records import json_lines, json_list
from .plain_text import text_lines
from .rows import Rows

LINES_A_WRITE = 1000


def check_output(path: Path | None, *inputs: Path, one_column: bool = False) -> None:
    """Refuse, before long work, a path that `write_rows` could not or must not write."""
    if path is None:
        return
    if extension_of(path) not in EXTENSIONS:
        known = ", ".join(f".{extension}" for extension in EXTENSIONS)
        raise TextsimError(f"{path}: the extension picks the format. Use one of {known}.")
    if EXTENSIONS[extension_of(path)] == "text" and not one_column:
        raise TextsimError(f"{path}: plain text cannot hold several columns. Use .csv or .jsonl.")
    check_destination(path, *inputs)


def check_page(path: Path, *inputs: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise TextsimError(f"{path}: the report is a web page, so name a .html file.")
    check_destination(path, *inputs)


def check_destination(path: Path, *inputs: Path) -> None:
    """The same for a file of any kind, such as an array."""
    check_parent(path)
    if not path.exists():
        return
    if not path.is_file():
        raise TextsimError(f"{path}: this is a folder or a device, and the output is a file.")
    for source in inputs:
        # A shell's "< file" makes that file the input.
        actual = Path("/dev/stdin") if source == STANDARD_INPUT else source
        if actual.exists() and path.samefile(actual):
            raise TextsimError(f"{path}: the output would replace an input. Name another file.")


def write_rows(rows: Rows, path: Path | None) -> None:
    """Write in the format of the extension, or to standard output in the input's own."""
    if path is None:
        _print_rows(rows)
        return
    check_output(path, *([rows.path] if rows.path else []), one_column=len(rows.columns) == 1)
    opener = gzip.open if is_gzipped(path) else open
    try:
        with naming_file(path), replacing_file(path) as draft, opener(draft, "wb") as file:
            _write(rows, EXTENSIONS[extension_of(path)], cast(IO[bytes], file))
    except UnicodeEncodeError as error:
        raise TextsimError(
            f"{path}: the cell {error.object[:40]!r} holds half a character. Use .jsonl."
        ) from error


def write_page(page: str, path: Path) -> None:
    with replacing_file(path) as draft:
        draft.write_text(page, "utf-8", errors="replace")


def write_rows_and_page(
    rows: Rows, path: Path | None, page: str | None, page_path: Path | None
) -> None:
    """If either cannot be written, neither replaces an earlier one."""
    if page is None or page_path is None:
        write_rows(rows, path)
        return
    with replacing_file(page_path) as draft:
        draft.write_text(page, "utf-8", errors="replace")
        with suppress(BrokenPipeError):  # after `| head`, the page is still wanted
            write_rows(rows, path)


def _print_rows(rows: Rows) -> None:
    with printing():
        if not sys.stdout.isatty():
            _write(rows, _printed_format(rows), sys.stdout.buffer)
            return
        _write(rows, _printed_format(rows), written := io.BytesIO())
        sys.stdout.write(escape_controls(written.getvalue().decode()))


def _printed_format(rows: Rows) -> str:
    if rows.format in ("parquet", "xlsx") or (rows.format == "text" and len(rows.columns) > 1):
        return "jsonl"
    return rows.format


def _write(rows: Rows, format: str, file: IO[bytes]) -> None:
    # The libraries of the binary formats are slow to import.
    if format == "parquet":
        from .parquet import write_parquet

        write_parquet(rows.table, rows.style, file)
    elif format == "xlsx":
        from .xlsx.writer import write_workbook

        write_workbook(rows.table, file)
    else:
        lines = _lines(rows, format)
        while batch := "".join(islice(lines, LINES_A_WRITE)):
            # A lone surrogate, which only JSON can bring, goes back as its JSON escape.
            file.write(batch.encode(errors="backslashreplace"))


def _lines(rows: Rows, format: str) -> Iterator[str]:
    if format == "text":
        return text_lines(*rows.table)
    if format == "json":
        return json_list(rows.table, rows.style)
    if format == "jsonl":
        return json_lines(rows.table, rows.style)
    own = rows.style.delimiter if format == rows.format else None
    return delimited_lines(rows.table, rows.style, own or ("\t" if format == "tsv" else ","))
