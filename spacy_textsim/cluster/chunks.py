"""The input, checked and copied into Parquet chunks of bounded size, whatever files it came in."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ..core.atomic import replacing_file
from ..io.cells import as_text
from ..io.formats import FileError
from ..io.parquet import ArrowColumn, make_table
from ..io.pieces import Piece
from ..io.rows import Rows

# A nested field that a command reads is copied into a column of its own, which is not written out.
FIELD_PREFIX = "_textsim:"


class Chunk(NamedTuple):
    name: str
    size: int
    byte_count: int
    schema: pa.Schema
    long_values: list[str]  # the columns that floats or nanoseconds cannot hold


class Names(NamedTuple):
    """The columns that a command reads."""

    text: list[str]
    within: str | None = None
    id: str | None = None
    keep_max: str | None = None

    def list_all(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [*self.text, self.within, self.id, self.keep_max])))


def find_names(pieces: Sequence[Piece], wanted: Names) -> Names | None:
    """As the first rows spell them, which decide for all. None if there are no rows."""
    for piece in map(replace, pieces):
        with piece.naming_faults():
            for rows in piece.read():
                text = [column.name for column in rows.choose_columns(wanted.text, ["text"])]
                return Names(text, *(name and rows.find_column(name).name for name in wanted[1:]))
    return None


def stored_name(name: str) -> str:
    return FIELD_PREFIX + name if "." in name else name


def without_fields(schema: pa.Schema, names: Names) -> pa.Schema:
    copies = set(map(stored_name, names.list_all())) - set(names.list_all())
    return pa.schema([field for field in schema if field.name not in copies], schema.metadata)


def copy_piece(piece: Piece, stem: Path, names: Names) -> list[Chunk]:
    chunks: list[Chunk] = []
    with piece.naming_faults():
        for rows in piece.read():
            table = _make_table(rows, names, is_file_start=not piece.start and not chunks)
            chunks.append(_write_chunk(table, Path(f"{stem}-{len(chunks)}.parquet")))
    return chunks


def _make_table(rows: Rows, names: Names, is_file_start: bool) -> pa.Table:
    fields = []
    for name in names.list_all():
        # JSON may leave a key out of a run of rows.
        if is_file_start or rows.has_column(name):
            if name in names.text:
                rows.texts([name])
            column = rows.find_column(name)
            if stored_name(name) != name:
                fields.append(column := copy.copy(column))
            column.name = stored_name(name)  # It may be spelled in another case here.
    try:
        return make_table(rows.table + fields, rows.style)
    except UnicodeEncodeError as error:
        raise FileError(
            f"the cell {error.object[:40]!r} holds half a character, which Parquet cannot store."
        ) from error


def _write_chunk(table: pa.Table, path: Path) -> Chunk:
    with replacing_file(path) as draft:
        pq.write_table(table, draft)
    long_values = [name for name in table.column_names if _is_long(table[name])]
    return Chunk(path.name, len(table), table.nbytes, pq.read_schema(path), long_values)


def _is_long(cells: pa.ChunkedArray) -> bool:
    try:
        if pa.types.is_integer(cells.type):
            cells.cast(pa.float64())
        elif pa.types.is_timestamp(cells.type):
            cells.cast(pa.timestamp("ns", cells.type.tz))
    except pa.ArrowInvalid:
        return True
    return pa.types.is_decimal(cells.type)


def unite_schemas(chunks: Sequence[Chunk]) -> pa.Schema:
    """Every column of any chunk. As on one machine, cells that no one type holds become text."""
    fields: dict[str, dict[pa.DataType, pa.Field]] = {}
    for chunk in chunks:
        for field in chunk.schema:
            fields.setdefault(field.name, {}).setdefault(field.type, field)
    long_values = {name for chunk in chunks for name in chunk.long_values}
    united = pa.schema(
        next(iter(kinds.values())).with_type(_unite(list(kinds), name in long_values))
        for name, kinds in fields.items()
    )
    # Metadata describes the types of its own file, so it must come from one that kept them.
    for schema in (chunk.schema for chunk in chunks if chunk.schema.metadata):
        if all(field.type == united.field(field.name).type for field in schema):
            return united.with_metadata(schema.metadata)
    return united


def _unite(types: list[pa.DataType], has_long_values: bool) -> pa.DataType:
    schemas = [pa.schema({"cell": kind}) for kind in types]
    try:
        united = pa.unify_schemas(schemas, promote_options="permissive")[0].type
    except pa.ArrowException:
        return pa.string()
    is_narrow = pa.types.is_floating(united) or getattr(united, "unit", None) == "ns"
    return pa.string() if has_long_values and is_narrow else united


def read_chunk(path: Path, schema: pa.Schema) -> pa.Table:
    with pq.ParquetFile(path) as file:
        size, table = file.metadata.num_rows, file.read(schema.names)
    present = dict(zip(table.column_names, table.columns, strict=True))
    columns = [_convert(present.get(field.name, pa.nulls(size)), field.type) for field in schema]
    return pa.table(columns, schema=schema)


def _convert(cells: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    if cells.type != kind and kind == pa.string():
        values = ArrowColumn("", cells).cells
        return pa.array([None if cell is None else as_text(cell) for cell in values], kind)
    return cells.cast(kind)
