"""Parquet. Columns stay Arrow arrays, so they go back into Parquet with their exact types."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from .arrow_cells import make_array, nanoseconds_as_text
from .columns import Column, Content, distinct_names
from .formats import FileError, Style

# Their readers trust these lists of columns over the file's own, and would hide the added ones.
FOREIGN_SCHEMAS = {
    b"org.apache.spark.sql.parquet.row.metadata",
    b"parquet.avro.schema",
    b"avro.schema",
    b"iceberg.schema",
}


class ArrowColumn(Column):
    def __init__(
        self, name: str, array: pa.ChunkedArray, metadata: dict[bytes, bytes] | None = None
    ) -> None:
        super().__init__(name, [])
        self.array = array
        self.metadata = metadata

    def __len__(self) -> int:
        return len(self.array)

    @cached_property
    def cells(self) -> list[Any]:
        try:
            return self.array.cast(nanoseconds_as_text(self.array.type)).to_pylist()
        except (UnicodeDecodeError, pa.ArrowException) as error:
            raise FileError(f"the column {self.name!r} cannot be read: {error}.") from error

    def take(self, positions: Sequence[int]) -> Column:
        try:
            taken = self.array.take(pa.array(positions, pa.int64()))
        except pa.ArrowNotImplementedError:  # string views can only be sliced
            slices = [chunk for at in positions for chunk in self.array.slice(at, 1).chunks]
            taken = pa.chunked_array(slices, self.array.type)
        return ArrowColumn(self.name, taken, self.metadata)

    def list_fields(self) -> list[Column]:
        kind = self.array.type
        if pa.types.is_struct(kind):
            names = [f"{self.name}.{field.name}" for field in kind]
            return list(map(ArrowColumn, names, self.array.flatten()))
        if pa.types.is_map(kind) and not pa.types.is_nested(kind.key_type):
            return Column(self.name, [cell and dict(cell) for cell in self.cells]).list_fields()
        return super().list_fields()


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise FileError(f"is not readable as Parquet: {' '.join(str(error).split())}") from error


def read_parquet(data: bytes) -> Content:
    (content,) = read_batches(pa.py_buffer(data))
    return content


def read_footer(path: Path) -> pq.FileMetaData:
    with _refusing_damage():
        return pq.read_metadata(path)


def read_batches(
    source: Any, footer: pq.FileMetaData | None = None, group: int | None = None, size: int = 0
) -> Iterator[Content]:
    """One row group in batches of `size` rows, or else the whole file as one batch."""

    def read(file: pq.ParquetFile) -> Iterator[pa.Table]:
        if group is None:
            return iter([file.read()])
        return map(pa.table, file.iter_batches(size, [group]))

    with (
        _refusing_damage(),
        pq.ParquetFile(source, metadata=footer, coerce_int96_timestamp_unit="us") as file,
        pq.ParquetFile(source, metadata=file.metadata) as finer_file,
    ):
        finer = read(finer_file) if file.schema_arrow != finer_file.schema_arrow else None
        start = sum(file.metadata.row_group(number).num_rows for number in range(group or 0))
        for table in read(file):
            if finer:
                table = _keep_nanoseconds(table, next(finer))
            table = _carry_metadata(table, start, file.metadata.num_rows)
            columns: list[Column] = [
                ArrowColumn(field.name, cells, field.metadata)
                for field, cells in zip(table.schema, table.columns, strict=True)
            ]
            yield Content(columns, Style(metadata=table.schema.metadata))
            start += len(table)


def _keep_nanoseconds(table: pa.Table, finer: pa.Table) -> pa.Table:
    """Arrow reads INT96 times as microseconds, or as nanoseconds that wrap around in 2262."""
    for at, field in enumerate(finer.schema):
        cells = table[at]
        if cells.type != field.type and not cells.cast(field.type, safe=False).equals(finer[at]):
            try:
                cells.cast(field.type)
            except pa.ArrowInvalid as error:
                raise FileError(
                    f"{field.name!r} holds both nanoseconds and years outside 1677 to 2262, "
                    "which no one type keeps. Save it in microseconds or as text."
                ) from error
            table = table.set_column(at, field, finer[at])
    return table


def _carry_metadata(table: pa.Table, start: int, row_count: int) -> pa.Table:
    """Make the metadata of a file's rows from `start` hold for any choice of rows and more columns.

    pandas saves an index of evenly spaced numbers as a range, so this becomes a column.
    """
    metadata = {
        key: value
        for key, value in (table.schema.metadata or {}).items()
        if key not in FOREIGN_SCHEMAS
    }
    pandas = table.schema.pandas_metadata or {}
    match pandas.get("index_columns"):
        case [{"kind": "range", "name": name, "start": first, "stop": stop, "step": step}]:
            index = range(first, stop, step)
            field = "__index_level_0__" if name in (None, *table.column_names) else str(name)
            pandas["index_columns"] = []
            if len(index) == row_count and (name is not None or index != range(row_count)):
                cells = pa.array(index[start : start + len(table)], pa.int64())
                table = table.append_column(field, cells)
                types = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
                pandas["columns"].append({"name": name, "field_name": field, **types})
                pandas["index_columns"] = [field]
            metadata[b"pandas"] = json.dumps(pandas).encode()
    return table.replace_schema_metadata(metadata or None)


def make_table(table: list[Column], style: Style) -> pa.Table:
    arrays = [one.array if isinstance(one, ArrowColumn) else make_array(one.cells) for one in table]
    fields = [
        pa.field(name, array.type, metadata=getattr(column, "metadata", None))
        for name, array, column in zip(distinct_names(table), arrays, table, strict=True)
    ]
    return pa.table(arrays, schema=pa.schema(fields, style.metadata))


def write_parquet(table: list[Column], style: Style, file: IO[bytes]) -> None:
    pq.write_table(make_table(table, style), file)
