"""The formats' names, and what a file's rows remember of how it was saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import TextsimError

STANDARD_INPUT = Path("-")
EXTENSIONS = {
    "txt": "text",
    "text": "text",
    "csv": "csv",
    "tsv": "tsv",
    "json": "json",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "parquet": "parquet",
    "xlsx": "xlsx",
}
FORMAT_NAMES = ", ".join(dict.fromkeys(EXTENSIONS.values()))


class FileError(TextsimError):
    """A fault in a file, raised by code that need not know the file's name. See `naming_file`."""

    def __init__(self, cause: str, *, row: int | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.source: str | None = None
        self.unit, self.number = ("row", row) if line is None else ("line", line)

    def __str__(self) -> str:
        place = None if self.number is None else f"{self.unit} {self.number}"
        return ": ".join(filter(None, [self.source, place, super().__str__()]))


@dataclass(frozen=True)
class Style:
    """The habits of an input file that its output keeps."""

    delimiter: str | None = None
    line_end: str = "\n"
    bom: bool = False  # Excel takes a UTF-8 CSV for the local code page unless it has one
    bare_quotes: bool = False  # a file whose quotation marks are ordinary characters
    bare_values: bool = False  # no header row, or JSON strings in place of objects
    metadata: dict[bytes, bytes] | None = None  # of a Parquet file's schema


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def is_parquet(path: Path) -> bool:
    return extension_of(path) == "parquet" and not is_gzipped(path)


def extension_of(path: Path) -> str:
    """The extension that names the format: "csv" for tickets.CSV.gz."""
    return (Path(path.stem) if is_gzipped(path) else path).suffix.lower().removeprefix(".")


@contextmanager
def naming_file(path: Path | None) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        error.source = error.source or name_of(path)
        raise


def name_of(path: Path | None) -> str:
    if path is None:
        return "results"
    return "standard input" if path == STANDARD_INPUT else str(path)
