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
from ..duplicates.survivors import check_keep_options
from ..io.formats import naming_file
from ..pairs.pipelines import load_embedded_pipeline
from ..search.index_file import INDEX_FILE
from .chunks import Names
from .dataset import Partition, copy_files
from .duplicates import check_settings, count_outcomes, describe_fates, find_fates
from .files import list_files
from .jobs import Job
from .links import Judge
from .memory import DEDUPE_BYTES, size_partitions
from .outcomes import list_columns
from .output import publish, warn_of_taken_names, write_part
from .partitions import Homes
from .reading import list_notes, read_frame

logger = logging.getLogger(__name__)


def dedupe_files(
    job: Job,
    *,
    threshold: float | None = None,
    against: Path | None = None,
    within: str | None = None,
    id_column: str | None = None,
    verify: bool = True,
    drop: bool = False,
    drop_likely: bool = False,
    keep: str = "first",
    keep_max: str | None = None,
    shard_rows: int | None = None,
    raw: bool = False,
) -> None:
    threshold = check_settings(job.nlp or load_embedded_pipeline(), threshold, verify, shard_rows)
    check_keep_options(keep, keep_max, against)
    if against and (against / INDEX_FILE).exists():
        raise TextsimError(f"{against}: --against an index does not work on a cluster. Name files.")
    drop = drop or drop_likely
    files, other_files = list_files(job.source), list_files(against) if against else []
    if shared := {path.resolve() for path in files} & {path.resolve() for path in other_files}:
        raise TextsimError(f"{min(shared)}: --against names this input too.")
    settings = [len(files), threshold, within, id_column, verify, drop, shard_rows]
    settings += [drop_likely, keep, keep_max, raw]
    inputs = other_files + files
    with job.start(inputs, "dedupe", *settings, job_bytes=DEDUPE_BYTES) as (stages, model):
        names = Names(job.columns, within, id_column, keep_max)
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
        with naming_file(job.source):
            texts, cleaner = read_frame(texts, homes, judge, stages, raw)
            found = find_fates(texts, homes, judge, stages, shard_rows, keep)
        fates = found.fates
        if not drop:
            fates = describe_fates(fates, texts, ids, homes, judge, stages)
        own_fates = fates.to_delayed()[len(references) :]
        calls = [(_write, *pair, drop, drop_likely) for pair in zip(own, own_fates, strict=True)]
        parts = stages.write("output", lambda: calls)
        counts = count_outcomes(found, len(references))
        notes = list_notes(own, model, cleaner)
        if not drop:
            warn_of_taken_names(job.output, own[0], list_columns(fates._meta))
        publish(job.output, stages, parts, counts._asdict())
    where = "of earlier rows" if keep == "first" and not keep_max else "of other rows"
    logger.info(describe_counts(counts, f"of rows in {against}" if against else where, drop_likely))
    for note in notes:
        logger.info(note)


def _read(
    read: Callable[[Partition, int], pd.DataFrame], partitions: Sequence[Partition], homes: Homes
) -> dd.DataFrame:
    like = read(replace(partitions[0], paths=[]), 0)
    return dd.from_map(read, partitions, homes.starts, meta=like, enforce_metadata=False)


def _write(
    path: Path, partition: Partition, fates: pd.DataFrame, drop: bool, drop_likely: bool
) -> None:
    if drop:
        is_kept = (fates["other"] == KEPT) | (fates["is_likely"] & (not drop_likely))
        write_part(path, partition, {}, is_kept.to_numpy())
    else:
        added = {name: pa.array(cells) for name, cells in list_columns(fates).items()}
        write_part(path, partition, added)
