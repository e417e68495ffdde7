"""The copied input, in partitions of consecutive rows."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import dask
import pandas as pd
import pyarrow as pa
from distributed import get_client

from ..core.errors import TextsimError
from ..io.parquet import ArrowColumn
from ..io.pieces import BATCH_BYTES, PIECE_BYTES, cut_file
from ..io.rows import Rows
from .chunks import (
    Names,
    copy_piece,
    find_names,
    read_chunk,
    stored_name,
    unite_schemas,
    without_fields,
)
from .memory import limit_partition_bytes
from .outcomes import make_ids
from .partitions import make_texts
from .stages import SavedStages


@dataclass(frozen=True)
class Partition:
    paths: list[Path]
    size: int
    schema: pa.Schema
    names: Names

    @property
    def own_schema(self) -> pa.Schema:
        return without_fields(self.schema, self.names)

    def read(self) -> Iterator[pa.Table]:
        return (read_chunk(path, self.own_schema) for path in self.paths)

    def read_texts(self, start: int) -> pd.DataFrame:
        groups, values = (
            self._read_column(name).cells if name else None
            for name in (self.names.within, self.names.keep_max)
        )
        return make_texts(start, self.list_texts(), groups, values)

    def list_texts(self) -> list[str]:
        return Rows(list(map(self._read_column, self.names.text))).texts(self.names.text)

    def read_ids(self, start: int) -> pd.DataFrame:
        cells = self._read_column(str(self.names.id)).array
        return make_ids(start, pd.Series(pd.arrays.ArrowExtensionArray(cells)))

    def _read_column(self, name: str) -> ArrowColumn:
        schema = pa.schema([self.schema.field(stored_name(name))])
        chunks = [read_chunk(path, schema) for path in self.paths]
        return ArrowColumn(name, pa.concat_tables([schema.empty_table(), *chunks])[0])


@dataclass(frozen=True)
class Dataset:
    folder: Path
    chunks: list[tuple[str, int, int]]  # the name, rows and bytes of each
    schema: pa.Schema
    names: Names
    max_bytes: int  # of a partition

    def __len__(self) -> int:
        return sum(size for _, size, _ in self.chunks)

    def cut(self, max_rows: int) -> list[Partition]:
        """Small chunks are joined, since a shuffle sends from every partition to every other."""
        runs: list[list[tuple[str, int, int]]] = []
        rows = byte_count = 0
        for chunk in self.chunks:
            rows, byte_count = rows + chunk[1], byte_count + chunk[2]
            if not runs or rows > max_rows or byte_count > self.max_bytes:
                runs.append([])
                _, rows, byte_count = chunk
            runs[-1].append(chunk)
        return [
            Partition(
                [self.folder / name for name, _, _ in run],
                sum(size for _, size, _ in run),
                self.schema,
                self.names,
            )
            for run in runs
        ]


def copy_files(stages: SavedStages, name: str, files: Sequence[Path], names: Names) -> Dataset:
    """This reads every row, so a bad file is found before any long work."""
    folder = stages.folder / name
    copied = stages.run(name, lambda: _copy(folder, files, names))
    schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(copied["schema"])))
    return Dataset(folder, copied["chunks"], schema, Names(*copied["names"]), copied["max_bytes"])


def _copy(folder: Path, files: Sequence[Path], wanted: Names) -> dict[str, Any]:
    folder.mkdir(exist_ok=True)
    max_bytes = limit_partition_bytes(get_client())
    cuts = dask.compute(*(dask.delayed(cut_file)(path, PIECE_BYTES) for path in files))
    batch_bytes = min(BATCH_BYTES, max_bytes)
    pieces = [replace(piece, batch_bytes=batch_bytes) for cut in cuts for piece in cut]
    names = find_names(pieces, wanted)
    if names is None:
        raise TextsimError(f"{files[0]}: is empty" + (", as are the others." if files[1:] else "."))
    copies = [
        dask.delayed(copy_piece)(piece, folder / str(number), names)
        for number, piece in enumerate(pieces)
    ]
    chunks = [chunk for copied in dask.compute(*copies) for chunk in copied]
    return {
        "chunks": [chunk[:3] for chunk in chunks],
        "schema": base64.b64encode(unite_schemas(chunks).serialize()).decode(),
        "names": names,
        "max_bytes": max_bytes,
    }
