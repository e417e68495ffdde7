"""Reading a file a piece at a time, so that its size does not matter."""

import gzip
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .charsets import Decoded
from .columns import Content, without_blank_rows
from .formats import FileError, is_parquet, naming_file
from .json_records import read_json
from .parquet import read_batches, read_footer
from .readers import GZIP_SIGNATURE, refusing_unreadable
from .rows import Rows

PIECE_BYTES = 1 << 26  # for one task
BATCH_BYTES, BATCH_ROWS = 1 << 24, 50_000  # in memory at once


@dataclass
class Piece:
    """Row groups of Parquet, or the JSON lines that start within a range of bytes."""

    path: Path
    start: int
    stop: int | None
    batch_bytes: int = BATCH_BYTES
    passed: int = 0  # rows or lines of the piece, before the batch at hand

    def read(self) -> Iterator[Rows]:
        """In batches, of which none is empty."""
        for content in self._read_parquet() if is_parquet(self.path) else self._read_lines():
            if rows := Rows(without_blank_rows(content.table), self.path, style=content.style):
                yield rows

    @contextmanager
    def naming_faults(self) -> Iterator[None]:
        """Errors in the block name the file, and count rows from its start."""
        try:
            with naming_file(self.path), refusing_unreadable():
                yield
        except FileError as error:
            if error.number is not None:
                error.number += self._count_earlier() + self.passed
            raise

    def _read_parquet(self) -> Iterator[Content]:
        footer = read_footer(self.path)
        for number in range(footer.num_row_groups)[self.start : self.stop]:
            group = footer.row_group(number)
            fitting = self.batch_bytes * group.num_rows // (group.total_byte_size + 1) + 1
            for content in read_batches(self.path, footer, number, min(BATCH_ROWS, fitting)):
                yield content
                self.passed += len(content.table[0])

    def _read_lines(self) -> Iterator[Content]:
        with gzip.open(self.path) if _is_gzip(self.path) else self.path.open("rb") as file:
            if self.start:
                file.seek(self.start - 1)
                file.readline()
            while lines := self._take_lines(file):
                data = b"".join(lines)
                try:
                    text = data.decode("utf-8-sig")
                except UnicodeDecodeError as error:
                    line = data.count(b"\n", 0, error.start) + 1
                    raise FileError("is not UTF-8. Save the file as UTF-8.", line=line) from error
                yield read_json(Decoded(text, True))
                self.passed += len(lines)

    def _take_lines(self, file: IO[bytes] | gzip.GzipFile) -> list[bytes]:
        position, lines = file.tell(), list[bytes]()
        stop = min(position + self.batch_bytes, self.stop or math.inf)
        while position < stop and len(lines) < BATCH_ROWS and (line := file.readline()):
            lines.append(line)
            position += len(line)
        return lines

    def _count_earlier(self) -> int:
        if not self.start:
            return 0
        if is_parquet(self.path):
            footer = read_footer(self.path)
            return sum(footer.row_group(number).num_rows for number in range(self.start))
        with self.path.open("rb") as file:
            sizes = (
                min(BATCH_BYTES, self.start - 1 - at) for at in range(0, self.start, BATCH_BYTES)
            )
            return 1 + sum(file.read(size).count(b"\n") for size in sizes)


def _is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(GZIP_SIGNATURE)) == GZIP_SIGNATURE


def cut_file(path: Path, piece_bytes: int) -> list[Piece]:
    with Piece(path, 0, None).naming_faults():
        size = path.stat().st_size
        if is_parquet(path):
            count = read_footer(path).num_row_groups
            starts = range(0, count, max(1, piece_bytes * count // size))
        else:
            starts = range(0, 1 if _is_gzip(path) else size, piece_bytes)
    return [
        Piece(path, start, stop) for start, stop in zip(starts, [*starts[1:], None], strict=False)
    ]
