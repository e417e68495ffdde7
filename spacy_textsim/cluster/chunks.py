"""The input, checked and copied into Parquet chunks of bounded size, whatever files it came in."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ..atomic import replacing_file
from ..io.cells import as_text
from ..io.columns import Column, without_blank_rows
from ..io.parquet import ArrowColumn, write_parquet
from ..io.rows import Rows
from .pieces import Piece


class Chunk(NamedTuple):
    name: str
    size: int
    byte_count: int
    schema: pa.Schema
    long_integers: list[str]  # the columns that floats cannot hold


class Names(NamedTuple):
    """The columns that a command reads."""

    text: list[str]
    within: str | None = None
    id: str | None = None


def find_names(pieces: Sequence[Piece], wanted: Names) -> Names | None:
    """As the first rows spell them, which decide for all. None if there are no rows."""
    for piece in map(replace, pieces):
        with piece.naming_faults():
            for table in map(without_blank_rows, piece.read()):
                if rows := Rows(table, piece.path):
                    text = [column.name for column in rows.choose_columns(wanted.text, ["text"])]
                    return Names(
                        text, *(name and rows.find_column(name).name for name in wanted[1:])
                    )
    return None


def copy_piece(piece: Piece, stem: Path, names: Names) -> list[Chunk]:
    chunks: list[Chunk] = []
    with piece.naming_faults():
        for table in map(without_blank_rows, piece.read()):
            if rows := Rows(table, piece.path):
                _check_columns(rows, names, is_file_start=not piece.start and not chunks)
                chunks.append(_write_chunk(table, Path(f"{stem}-{len(chunks)}.parquet")))
    return chunks


def _check_columns(rows: Rows, names: Names, is_file_start: bool) -> None:
    for name in filter(None, [*names.text, names.within, names.id]):
        # JSON may leave a key out of a run of rows.
        if is_file_start or rows.has_column(name):
            rows.find_column(name).name = name  # It may be spelled in another case here.
            if name in names.text:
                rows.texts([name])


def _write_chunk(columns: list[Column], path: Path) -> Chunk:
    buffer = pa.BufferOutputStream()
    write_parquet(columns, buffer)
    data = buffer.getvalue()
    table = pq.read_table(pa.BufferReader(data))
    with replacing_file(path) as draft:
        draft.write_bytes(data)
    long_integers = [name for name in table.column_names if _is_long(table[name])]
    return Chunk(path.name, len(table), table.nbytes, table.schema, long_integers)


def _is_long(cells: pa.ChunkedArray) -> bool:
    try:
        if pa.types.is_integer(cells.type):
            cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return True
    return False


def unite_schemas(chunks: Sequence[Chunk]) -> pa.Schema:
    """Every column of any chunk. As on one machine, cells that no one type holds become text."""
    types: dict[str, dict[pa.DataType, None]] = {}
    for chunk in chunks:
        for field in chunk.schema:
            types.setdefault(field.name, {})[field.type] = None
    long_integers = {name for chunk in chunks for name in chunk.long_integers}
    return pa.schema({name: _unite(list(types[name]), name in long_integers) for name in types})


def _unite(types: list[pa.DataType], has_long_integers: bool) -> pa.DataType:
    schemas = [pa.schema({"cell": kind}) for kind in types]
    try:
        united = pa.unify_schemas(schemas, promote_options="permissive")[0].type
    except pa.ArrowException:
        return pa.string()
    return pa.string() if has_long_integers and pa.types.is_floating(united) else united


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
