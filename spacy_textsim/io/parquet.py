"""Parquet. Columns stay Arrow arrays, so they go back into Parquet with their exact types."""

from collections.abc import Sequence
from functools import cached_property
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from .cells import ABSENT, as_text, is_null
from .columns import Column, distinct_names
from .formats import Content, FileError


class ArrowColumn(Column):
    def __init__(self, name: str, array: pa.ChunkedArray) -> None:
        super().__init__(name, [])
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    @cached_property
    def cells(self) -> list[Any]:
        # Python's times stop at microseconds, so finer ones become text to keep their digits.
        return self.array.cast(_nanoseconds_as_text(self.array.type)).to_pylist()

    def take(self, positions: Sequence[int]) -> Column:
        try:
            taken = self.array.take(pa.array(positions, pa.int64()))
        except pa.ArrowNotImplementedError:  # string views can only be sliced
            slices = [chunk for at in positions for chunk in self.array.slice(at, 1).chunks]
            taken = pa.chunked_array(slices, self.array.type)
        return ArrowColumn(self.name, taken)


def _nanoseconds_as_text(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_nanoseconds_as_text(field.type)) for field in kind])
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(_nanoseconds_as_text(kind.value_type))
    return pa.string() if getattr(kind, "unit", None) == "ns" else kind


def read_parquet(data: bytes) -> Content:
    try:
        table = pq.ParquetFile(pa.BufferReader(data)).read()
    except (pa.ArrowException, OSError) as error:
        raise FileError(f"is not readable as Parquet: {' '.join(str(error).split())}") from error
    return Content(list(map(ArrowColumn, table.column_names, table.columns)))


def write_parquet(table: list[Column], file: IO[bytes]) -> None:
    pq.write_table(pa.table(list(map(_array, table)), names=distinct_names(table)), file)


def _array(column: Column) -> pa.Array | pa.ChunkedArray:
    if isinstance(column, ArrowColumn):
        return column.array
    cells = [None if cell is ABSENT else cell for cell in column.cells]
    kinds = set(map(type, cells)) - {type(None)}
    # Arrow would silently cut the times off a mix of dates and times.
    if len(kinds) <= 1 or all(issubclass(kind, int | float) for kind in kinds):
        try:
            array = pa.array(cells)
            if "struct" not in str(array.type):  # which would give every object all keys
                return array
        except (pa.ArrowException, OverflowError):
            pass  # no one type holds these cells, such as 20-digit numbers; text holds any
    return pa.array([None if is_null(cell) else as_text(cell) for cell in cells], pa.string())
