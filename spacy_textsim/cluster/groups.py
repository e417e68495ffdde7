"""From passed pairs to each row's kept row.

The rule of one machine never looks beyond a chain of passed pairs, so each chain is brought to
one worker and settled there by that very rule. Only row numbers are gathered to find the chains.
"""

import dask.dataframe as dd
import numpy as np
import pandas as pd

from ..duplicates.groups import KEPT, find_origins, order_by_preference
from .links import NO_LINKS, Judge, Kind, choose_kind, join_links, make_links
from .partitions import NO_TEXTS, Homes, apply, hash_values, route, take_rows

_NO_MEMBERS = NO_TEXTS.assign(part=0)


def settle_pairs(
    texts: dd.DataFrame, stages: list[dd.DataFrame], homes: Homes, judge: Judge
) -> dd.DataFrame:
    """One PASSED link for each distinct text that is a duplicate, at its home."""
    pairs = apply(_choose_passed, NO_LINKS, *stages)
    if judge.reference_count is not None:
        return apply(_choose_best, NO_LINKS, pairs)  # References are always kept: no chains.
    chains = homes.send(apply(_find_chains, NO_LINKS, pairs.repartition(npartitions=1)))
    members = apply(_address_members, _NO_MEMBERS, texts, chains, len(homes))
    pairs = apply(_address_pairs, NO_LINKS.assign(part=0), pairs, chains, len(homes))
    return homes.send(
        apply(_settle, NO_LINKS, route(members, len(homes)), route(pairs, len(homes)), judge)
    )


def _choose_passed(*stages: pd.DataFrame) -> pd.DataFrame:
    passed = choose_kind(join_links(*stages), Kind.PASSED)
    return passed.drop_duplicates(["row", "other"])  # Several shards may hold a pair.


def _choose_best(pairs: pd.DataFrame) -> pd.DataFrame:
    order = order_by_preference(pairs[["row", "other"]].to_numpy(), pairs["score"].to_numpy())
    return pairs.iloc[order].drop_duplicates("row")


def _find_chains(pairs: pd.DataFrame) -> pd.DataFrame:
    rows, positions = np.unique(pairs[["row", "other"]].to_numpy(), return_inverse=True)
    return make_links(Kind.MEMBER, rows, rows[find_origins(positions.reshape(-1, 2), len(rows))])


def _address_members(texts: pd.DataFrame, chains: pd.DataFrame, count: int) -> pd.DataFrame:
    parts = hash_values(chains["other"].to_numpy()) % count
    return take_rows(texts, chains["row"]).assign(part=parts)


def _address_pairs(pairs: pd.DataFrame, chains: pd.DataFrame, count: int) -> pd.DataFrame:
    origins = take_rows(chains, pairs["row"])["other"].to_numpy()
    return pairs.assign(part=hash_values(origins) % count)


def _settle(members: pd.DataFrame, pairs: pd.DataFrame, judge: Judge) -> pd.DataFrame:
    rows = members["row"].to_numpy()
    _, verdicts = judge.prepare(members["text"].tolist())
    verdicts.record(np.searchsorted(rows, pairs[["row", "other"]]), pairs["score"].to_numpy())
    verdicts.follow_chains()
    kept, scores = verdicts.assign()
    is_duplicate = kept != KEPT
    return make_links(
        Kind.PASSED, rows[is_duplicate], rows[kept[is_duplicate]], scores[is_duplicate]
    )
