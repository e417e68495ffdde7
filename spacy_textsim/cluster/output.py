"""The output folder: Parquet parts, and names that start with `_`."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client

from ..core.atomic import check_folder
from ..core.errors import TextsimError
from ..io.columns import name_added_column
from ..io.formats import EXTENSIONS, extension_of
from .dataset import Partition
from .files import COMPLETE_FILE, JOB_FILE
from .partitions import choose_names
from .stages import SavedStages
from .versions import describe_release

STAGES_FOLDER = "_stages"


def check_output(folder: Path, files: Sequence[Path]) -> None:
    if extension_of(folder) in {*EXTENSIONS, "npy"} - {"parquet"}:
        raise TextsimError(f"{folder}: a cluster writes a folder of Parquet parts. Name a folder.")
    check_folder(folder, JOB_FILE, *files)


def open_stages(
    client: Client, folder: Path, files: Sequence[Path], settings: Sequence[Any]
) -> SavedStages:
    """With the stages that a failed run of this very job has finished."""
    try:
        states = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    except OSError as error:
        raise TextsimError(f"{error.filename}: cannot be read: {error.strerror}.") from error
    job = json.dumps([describe_release(), settings, states])
    own = folder.resolve() / STAGES_FOLDER / hashlib.sha256(job.encode()).hexdigest()[:16]
    folder.mkdir(exist_ok=True)
    (folder / JOB_FILE).touch()
    own.mkdir(parents=True, exist_ok=True)
    for other in set(own.parent.iterdir()) - {own}:
        shutil.rmtree(other)
    for path in (own, files[0], files[-1]):
        for worker, is_seen in client.run(Path.exists, path).items():
            if not is_seen:
                raise TextsimError(
                    f"The worker at {worker} cannot see {path}. Inputs and output must lie on a "
                    "disk that all share, under the same names."
                )
    return SavedStages(own)


def write_part(
    path: Path, partition: Partition, added: Mapping[str, Any], is_chosen: Any = None
) -> None:
    """The partition's rows, or the chosen ones, with the added columns."""
    own = partition.own_schema
    names = choose_names(added, own.names)
    extra, start = pa.table(list(added.values()), names), 0
    schema = pa.schema([*own, *extra.schema], own.metadata)
    # Dictionaries gain nothing on vectors, and would take most of the time.
    others = [field.name for field in schema if not pa.types.is_fixed_size_list(field.type)]
    with pq.ParquetWriter(path, schema, use_dictionary=others) as writer:
        for chunk in partition.read():
            columns = [*chunk.columns, *extra.slice(start, len(chunk)).columns]
            table = pa.table(columns, schema=schema)
            if is_chosen is not None:
                table = table.filter(is_chosen[start : start + len(chunk)])
            writer.write_table(table)
            start += len(chunk)


def warn_of_taken_names(folder: Path, partition: Partition, added: Iterable[str]) -> None:
    for wanted in added:
        name_added_column(wanted, partition.own_schema.names, str(folder))


def publish(
    folder: Path, stages: SavedStages, parts: Sequence[Path], counts: dict[str, int]
) -> None:
    """An earlier output stays whole until this moment. If this is cut short, it can run again."""

    def clear() -> None:
        (folder / COMPLETE_FILE).unlink(missing_ok=True)
        for earlier in folder.glob("part-*.parquet"):
            earlier.unlink()

    stages.remember("cleared", clear)
    width = max(5, len(str(len(parts))))
    for number, part in enumerate(parts):
        target = folder / f"part-{number:0{width}}.parquet"
        if not target.exists():
            part.replace(target)
    (folder / JOB_FILE).write_text(json.dumps(counts, indent=2) + "\n", "utf-8")
    (folder / COMPLETE_FILE).touch()
    # One rename, so that no later run finds half of the stages.
    shutil.rmtree(stages.folder.rename(stages.folder.with_name("finished")).parent)
