"""From passed pairs to each row's kept row.

The rule of one machine never looks beyond a chain of passed pairs, so each chain is brought to
one worker and settled there by that very rule. Only row numbers are gathered to find the chains.
"""

from collections.abc import Callable

import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import Delayed

from ..duplicates.groups import KEPT, Verdicts, find_origins, order_by_preference
from .links import NO_LINKS, Judge, Kind, choose_kind, join_links, make_links
from .partitions import Homes, apply, hash_values, route, take_rows

Prepare = Callable[[pd.DataFrame], Verdicts]


def settle_pairs(
    texts: dd.DataFrame,
    stages: list[dd.DataFrame],
    homes: Homes,
    judge: Judge,
    prepare: Prepare | Delayed,
    count: int,
) -> dd.DataFrame:
    """One PASSED link for each distinct text that is a duplicate, at its home.

    The chains are dealt out to `count` tasks. In each, `prepare` gets their rows of `texts`.
    """
    pairs = apply(_choose_passed, NO_LINKS, *stages)
    if judge.reference_count is not None:
        return apply(_choose_best, NO_LINKS, pairs)  # References are always kept: no chains.
    chains = homes.send(apply(_find_chains, NO_LINKS, pairs.repartition(npartitions=1)))
    members = apply(_address_members, texts._meta.assign(part=0), texts, chains, count)
    pairs = apply(_address_pairs, NO_LINKS.assign(part=0), pairs, chains, count)
    return homes.send(apply(_settle, NO_LINKS, route(members, count), route(pairs, count), prepare))


def prepare_sure(judge: Judge, members: pd.DataFrame) -> Verdicts:
    return judge.prepare(members)[1]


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


def _settle(members: pd.DataFrame, pairs: pd.DataFrame, prepare: Prepare) -> pd.DataFrame:
    rows, verdicts = members["row"].to_numpy(), prepare(members)
    verdicts.record(np.searchsorted(rows, pairs[["row", "other"]]), pairs["score"].to_numpy())
    verdicts.follow_chains()
    kept, scores = verdicts.assign()
    is_duplicate = kept != KEPT
    return make_links(
        Kind.PASSED, rows[is_duplicate], rows[kept[is_duplicate]], scores[is_duplicate]
    )
