"""The stages of finding duplicates on a cluster."""

from typing import NamedTuple

import dask
import dask.dataframe as dd
import pandas as pd
from distributed import get_client
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.limits import check_threshold
from ..duplicates.groups import KEPT
from ..duplicates.summary import Counts
from ..pairs.pipelines import choose_scoring_pipeline
from ..search.shards import OVERSIZED
from ..vectors.pipelines import get_vectorizer
from .groups import settle_pairs
from .links import Judge, Kind, choose_kind, join_links
from .memory import count_row_bytes, measure_room
from .neighbours import choose_crowded, choose_open, link_neighbours
from .outcomes import add_ids, list_fates
from .partitions import Homes
from .repeats import link_repeats
from .stages import Stages

# Few shards lose few pairs at their borders, and many keep many workers busy.
WANTED_SHARDS = 8
SHARD_ROWS = range(50_000, 400_001)
MIN_SHARD_ROWS = 100


class Found(NamedTuple):
    fates: dd.DataFrame  # see `list_fates`
    stages: list[dd.DataFrame]  # the links that led there


def check_settings(
    nlp: Language | None, threshold: float, verify: bool, shard_rows: int | None
) -> None:
    check_threshold(threshold)
    if nlp is not None:
        get_vectorizer(nlp)
        if verify:
            choose_scoring_pipeline(nlp)
    if shard_rows is not None and shard_rows < MIN_SHARD_ROWS:
        raise TextsimError(f"--shard-rows must be at least {MIN_SHARD_ROWS}, not {shard_rows}.")


def find_fates(
    texts: dd.DataFrame,
    ids: dd.DataFrame | None,
    homes: Homes,
    judge: Judge,
    stages: Stages,
    shard_rows: int | None,
) -> Found:
    size = shard_rows or stages.remember("shard_rows", lambda: _size_shards(texts, homes, judge))

    def search(name: str, entries: dd.DataFrame) -> dd.DataFrame:
        # Kept before the shuffle, which starts over whenever a worker is lost.
        by_shard = stages.keep(name, lambda: link_neighbours(entries, homes, judge, size))
        return stages.keep(f"{name} by row", lambda: homes.send(by_shard))

    repeats = stages.keep("repeats", lambda: link_repeats(texts, homes, judge))
    entries = choose_open(texts, repeats, judge)
    neighbours = search("neighbours", entries)
    templates = search("templates", choose_crowded(entries, neighbours))
    links = [repeats, neighbours, templates]
    settled = stages.keep("groups", lambda: settle_pairs(texts, links, homes, judge))
    fates = stages.keep("fates", lambda: list_fates(texts, repeats, settled, homes, judge))
    if ids is not None:
        return Found(stages.keep("ids", lambda: add_ids(fates, ids, homes)), links)
    return Found(fates, links)


def _size_shards(texts: dd.DataFrame, homes: Homes, judge: Judge) -> int:
    """By the input's size alone, unless the smallest worker has too little memory for that."""
    wanted = min(max(homes.row_count // WANTED_SHARDS, SHARD_ROWS[0]), SHARD_ROWS[-1])
    characters = texts["text"].str.len().sum().compute()
    width = dask.delayed(_get_width)(judge).compute()
    row_bytes = count_row_bytes(width, characters / max(homes.row_count, 1))
    return int(max(min(wanted, measure_room(get_client()) / row_bytes / OVERSIZED), MIN_SHARD_ROWS))


def _get_width(judge: Judge) -> int:
    return get_vectorizer(judge.model.load()).table.width


def count_outcomes(found: Found, first_partition: int) -> Counts:
    parts = zip(*(frame.to_delayed() for frame in (found.fates, *found.stages)), strict=True)
    counts = dask.compute(*[dask.delayed(_count)(*part) for part in parts][first_partition:])
    return Counts(*map(sum, zip(*counts, strict=True)))


def _count(fates: pd.DataFrame, *stages: pd.DataFrame) -> Counts:
    links = join_links(*stages).drop_duplicates(["row", "other", "kind"])
    return Counts(
        rows=len(fates),
        duplicates=int((fates["other"] != KEPT).sum()),
        blank=int(fates["is_blank"].sum()),
        unknown=len(choose_kind(links, Kind.UNKNOWN)),
        unverified=len(choose_kind(links, Kind.UNVERIFIABLE)),
    )
