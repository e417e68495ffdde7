"""Neighbours are found and verified inside each shard. Texts travel, not vectors: encoding a text
again costs less than sending its vector."""

from dataclasses import replace

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import Delayed

from ..duplicates.steps import choose_search_vectors, prepare_search
from ..duplicates.wording import hash_numbers
from ..search.shards import Sharding
from .links import NO_LINKS, Judge, Kind, choose_kind, join_links, make_links, report_verdicts
from .partitions import NO_TEXTS, Homes, apply, hash_values, route, take_rows

SAMPLE_ROWS_PER_SHARD = 500
MIN_SAMPLE_ROWS_PER_SHARD = 100
AMPLE_SAMPLE = 100_000
PLACED_AT_ONCE = 20_000

_NO_ENTRIES = NO_TEXTS.assign(is_query=False, is_target=False)


def choose_open(texts: dd.DataFrame, repeats: dd.DataFrame, judge: Judge) -> dd.DataFrame:
    return apply(_choose_open, _NO_ENTRIES, texts, repeats, judge)


def _choose_open(texts: pd.DataFrame, repeats: pd.DataFrame, judge: Judge) -> pd.DataFrame:
    chosen = take_rows(texts, choose_kind(repeats, Kind.OPEN)["row"])
    is_query, is_target = judge.choose_roles(chosen["row"].to_numpy())
    return chosen.assign(is_query=is_query, is_target=is_target)


def choose_crowded(entries: dd.DataFrame, neighbours: dd.DataFrame) -> dd.DataFrame:
    """As on one machine, the crowded rows look again, among the rows with equal numbers."""
    return apply(_choose_crowded, _NO_ENTRIES, entries, neighbours)


def _choose_crowded(entries: pd.DataFrame, neighbours: pd.DataFrame) -> pd.DataFrame:
    keys = hash_numbers(entries["text"].tolist())
    entries = entries.assign(
        group=hash_values(keys) ^ entries["group"].to_numpy(),
        is_query=entries["row"].isin(choose_kind(neighbours, Kind.CROWDED)["row"]),
    )
    return entries[(keys != 0) & (entries["is_query"] | entries["is_target"])]


def cut_shards(
    entries: dd.DataFrame, homes: Homes, judge: Delayed, shard_rows: int
) -> dd.DataFrame:
    per_shard = AMPLE_SAMPLE * shard_rows / max(homes.row_count, 1)
    per_shard = np.clip(per_shard, MIN_SAMPLE_ROWS_PER_SHARD, SAMPLE_ROWS_PER_SHARD)
    share = min(1.0, float(per_shard) / shard_rows)
    sample = apply(_draw, _NO_ENTRIES, entries, share).repartition(npartitions=1).to_delayed()[0]
    sharding = dask.delayed(_learn)(sample, judge, share * shard_rows).compute()
    addressed = apply(_address, _NO_ENTRIES.assign(part=0), entries, judge, sharding)
    return route(addressed, sharding.count).assign(has_borders=sharding.divides_groups)


def link_neighbours(shards: dd.DataFrame, judge: Delayed, is_second_look: bool) -> dd.DataFrame:
    """A partition of links for each shard."""
    return apply(_search, NO_LINKS, shards, judge, is_second_look)


def _draw(entries: pd.DataFrame, share: float) -> pd.DataFrame:
    # By the rows' numbers, so that the sample does not depend on how the input is cut.
    return entries[hash_values(entries["row"].to_numpy()) <= share * 2.0**63]


def _encode(entries: pd.DataFrame, judge: Judge) -> np.ndarray:
    if entries.empty:
        return np.empty((0, 0), np.float32)
    texts = entries["text"].tolist()
    return choose_search_vectors(judge.make_likeness(texts), judge.verify)(np.arange(len(texts)))


def _learn(sample: pd.DataFrame, judge: Judge, room: float) -> Sharding:
    return Sharding(_encode(sample, judge), hash_values(sample["group"].to_numpy()), room)


def _address(entries: pd.DataFrame, judge: Judge, sharding: Sharding) -> pd.DataFrame:
    addressed = [_NO_ENTRIES.assign(part=0)]
    for start in range(0, len(entries), PLACED_AT_ONCE):
        batch = entries.iloc[start : start + PLACED_AT_ONCE]
        rows, groups = (hash_values(batch[name].to_numpy()) for name in ("row", "group"))
        places = sharding.place(_encode(batch, judge), rows, groups)
        copies = batch.iloc[places.positions].assign(part=places.shards)
        # A pair of targets has two chances, so each searches at home only. Others search in all.
        copies["is_query"] &= places.is_home | ~copies["is_target"]
        addressed.append(copies)
    return pd.concat(addressed, ignore_index=True)


def _search(shard: pd.DataFrame, judge: Judge, is_second_look: bool) -> pd.DataFrame:
    rows, *roles = (shard[name].to_numpy() for name in ("row", "group", "is_query", "is_target"))
    if not shard["is_query"].any():
        return NO_LINKS
    verifier, verdicts = judge.prepare(shard)
    search = prepare_search(verifier, *roles)
    search = replace(search, targets_search_elsewhere=judge.reference_count is None)
    pairs, is_close = (search.narrow() if is_second_look else search).find_pairs()
    verdicts.add(pairs[is_close])
    # A border may run through a template. Then even distant neighbours show that a row is of one.
    is_crowded = search.mark_crowded(pairs if shard["has_borders"].any() else pairs[is_close])
    return join_links(
        report_verdicts(verdicts, rows),
        make_links(Kind.CROWDED, rows[is_crowded]),
        make_links(Kind.CLOSE, *rows[pairs[is_close]].T),
        make_links(Kind.DISTANT, *rows[pairs[~is_close]].T),
    )
