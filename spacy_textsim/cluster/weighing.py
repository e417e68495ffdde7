"""What the likely model makes of each candidate pair alone."""

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import Delayed

from ..duplicates.groups import KEPT
from ..duplicates.likely import weigh_candidates
from ..duplicates.tiers import hand_to_roots
from ..pairs.likely.likeness import Weighed
from .links import NO_LINKS, Judge, Kind, choose_kind, join_links
from .partitions import NO_TEXTS, Homes, apply, hash_values, route, take_rows

_NO_PAIRS = NO_LINKS[["row", "other"]]
_NO_ASKED = NO_LINKS[["row"]].assign(shard=0)
_NO_MEMBERS = NO_LINKS[["row"]].assign(root=0, text=NO_TEXTS["text"], part=0)
NO_WEIGHED = _NO_PAIRS.assign(**dict.fromkeys(Weighed._fields, np.float32(0)))
NO_WEIGHED = NO_WEIGHED.assign(is_read=False, is_other_read=False)


def weigh_pairs(
    texts: dd.DataFrame,
    neighbours: dd.DataFrame,
    templates: dd.DataFrame,
    settled: dd.DataFrame,
    homes: Homes,
    judge: Delayed,
) -> dd.DataFrame:
    """The pairs stay in their shards, whose rows are alike, so that few texts have to travel."""
    count = neighbours.npartitions
    crowded_out = route(apply(_deal_out, NO_LINKS.assign(part=0), templates, count), count)
    pairs = apply(_choose_candidates, _NO_PAIRS, neighbours, crowded_out)
    asked = list(map(dask.delayed(_list_rows), pairs.to_delayed(), range(count)))
    rows = homes.send(dd.from_delayed(asked, _NO_ASKED, verify_meta=False))
    rows = homes.send(apply(_add_roots, _NO_ASKED.assign(root=0), rows, settled), "root")
    members = apply(_add_texts, _NO_MEMBERS, rows, texts)
    return apply(_weigh, NO_WEIGHED, pairs, route(members, count), judge)


def _deal_out(templates: pd.DataFrame, count: int) -> pd.DataFrame:
    close = choose_kind(templates, Kind.CLOSE)
    return close.assign(part=hash_values(close["row"].to_numpy()) % count)


def _choose_candidates(neighbours: pd.DataFrame, crowded_out: pd.DataFrame) -> pd.DataFrame:
    found = choose_kind(neighbours, Kind.CLOSE, Kind.DISTANT)
    return join_links(found, crowded_out)[["row", "other"]]


def _list_rows(pairs: pd.DataFrame, shard: int) -> pd.DataFrame:
    return pd.DataFrame({"row": np.unique(pairs.to_numpy())}).assign(shard=shard)


def _add_roots(rows: pd.DataFrame, settled: pd.DataFrame) -> pd.DataFrame:
    found = pd.Index(settled["row"]).get_indexer(rows["row"])
    kept = np.append(settled["other"], KEPT)[found]
    return rows.assign(root=np.where(kept == KEPT, rows["row"], kept))


def _add_texts(rows: pd.DataFrame, texts: pd.DataFrame) -> pd.DataFrame:
    root_texts = take_rows(texts, rows["root"])["text"].array
    return rows[["row", "root"]].assign(text=root_texts, part=rows["shard"])


def _weigh(pairs: pd.DataFrame, members: pd.DataFrame, judge: Judge) -> pd.DataFrame:
    """Each member comes with the text of its root: the row that is kept in its place."""
    rows, places = np.unique(members[["row", "root"]].to_numpy(), return_inverse=True)
    own, roots = places.reshape(-1, 2).T
    pointers, texts = np.full(len(rows), KEPT), np.full(len(rows), "", object)
    pointers[own], texts[roots] = np.where(own == roots, KEPT, roots), members["text"].tolist()
    likeness = judge.make_likeness(texts.tolist())
    placed = hand_to_roots(np.searchsorted(rows, pairs), pointers, judge.choose_roles(rows)[0])
    placed, weighed = weigh_candidates(likeness, placed)
    columns = *rows[placed].T, *weighed, *likeness.mark_read()[placed].T
    return pd.DataFrame(dict(zip(NO_WEIGHED, columns, strict=True)))
