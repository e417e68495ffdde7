"""De-duplication from files to files."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import pyarrow as pa
from distributed import get_client

from ..core.errors import TextsimError
from ..duplicates.groups import KEPT
from ..duplicates.summary import describe_counts
from .chunks import Names
from .dataset import Partition, copy_files
from .duplicates import check_settings, count_outcomes, find_fates
from .files import list_files
from .jobs import Job
from .links import Judge
from .memory import size_partitions
from .outcomes import list_columns
from .output import publish, warn_of_taken_names, write_part
from .partitions import Homes

logger = logging.getLogger(__name__)


def dedupe_files(
    job: Job,
    *,
    threshold: float,
    against: Path | None,
    within: str | None,
    id_column: str | None,
    verify: bool,
    drop: bool,
    shard_rows: int | None,
) -> None:
    check_settings(job.nlp, threshold, verify, shard_rows)
    files, other_files = list_files(job.source), list_files(against) if against else []
    if shared := {path.resolve() for path in files} & {path.resolve() for path in other_files}:
        raise TextsimError(f"{min(shared)}: --against names this input too.")
    settings = [len(files), threshold, within, id_column, verify, drop, shard_rows]
    with job.start(other_files + files, "dedupe", *settings) as (stages, model):
        names = Names(job.columns, within, id_column)
        other = copy_files(stages, "against", other_files, names) if against else None
        dataset = copy_files(stages, "rows", files, names)
        row_count = len(dataset) + len(other or ())
        size = stages.remember("partition_rows", lambda: size_partitions(get_client(), row_count))
        references, own = other.cut(size) if other else [], dataset.cut(size)
        homes = Homes.from_sizes([partition.size for partition in references + own])
        texts, ids = _read(Partition.read_texts, references + own, homes), None
        if id_column and not drop:
            unread = [replace(references[0], paths=[])] * len(own) if references else own
            ids = _read(Partition.read_ids, references + unread, homes)
        judge = Judge(model, threshold, verify, len(other) if other else None)
        found = find_fates(texts, ids, homes, judge, stages, shard_rows)
        fates = found.fates.to_delayed()[len(references) :]
        calls = [(_write, *pair, drop) for pair in zip(own, fates, strict=True)]
        parts = stages.write("output", lambda: calls)
        counts = count_outcomes(found, len(references))
        if not drop:
            warn_of_taken_names(job.output, own[0], list_columns(found.fates._meta))
        publish(job.output, stages, parts, counts._asdict())
    logger.info(describe_counts(counts, f"of rows in {against}" if against else "of earlier rows"))


def _read(
    read: Callable[[Partition, int], pd.DataFrame], partitions: Sequence[Partition], homes: Homes
) -> dd.DataFrame:
    like = read(replace(partitions[0], paths=[]), 0)
    return dd.from_map(read, partitions, homes.starts, meta=like, enforce_metadata=False)


def _write(path: Path, partition: Partition, fates: pd.DataFrame, drop: bool) -> None:
    if drop:
        write_part(path, partition, {}, (fates["other"] == KEPT).to_numpy())
    else:
        added = {name: pa.array(cells) for name, cells in list_columns(fates).items()}
        write_part(path, partition, added)
