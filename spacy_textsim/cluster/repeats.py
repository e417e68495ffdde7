"""Exact repeats, and texts that differ only in case and punctuation, meet by a hash shuffle."""

import dask.dataframe as dd
import numpy as np
import pandas as pd

from ..duplicates.steps import try_equal_wordings
from .links import NO_LINKS, Judge, Kind, join_links, make_links, report_verdicts
from .partitions import NO_TEXTS, Homes, apply, find_local_repeats, hash_values, route


def link_repeats(texts: dd.DataFrame, homes: Homes, judge: Judge) -> dd.DataFrame:
    """Says nothing of a repeat within one partition, which never leaves it. So a text that fills
    half the input overloads no worker."""
    addressed = apply(_address_distinct, NO_TEXTS.assign(part=0), texts, judge, len(homes))
    return homes.send(apply(_link, NO_LINKS, route(addressed, len(homes)), judge))


def _address_distinct(part: pd.DataFrame, judge: Judge, count: int) -> pd.DataFrame:
    part = part.iloc[find_local_repeats(part).distinct]
    texts = part["text"].tolist()
    wording = judge.prepare(part)[0].wording
    keys = hash_values(wording.skeletons)
    # A table may read all words of another script as one, so such texts go by their letters.
    unknown = np.flatnonzero(wording.known_counts == 0)
    keys[unknown] = hash_values([texts[at] for at in unknown])
    keys ^= hash_values(part["aside"].tolist())
    return part.assign(part=(keys ^ part["group"].to_numpy()) % count)


def _link(part: pd.DataFrame, judge: Judge) -> pd.DataFrame:
    rows, groups = part["row"].to_numpy(), part["group"].to_numpy()
    firsts, distinct, _ = find_local_repeats(part)
    is_repeat = rows[firsts] != rows
    repeats = make_links(Kind.REPEAT, rows[is_repeat], rows[firsts[is_repeat]], 1)

    rows, groups = rows[distinct], groups[distinct]
    verifier, verdicts = judge.prepare(part.iloc[distinct])
    is_query, is_target = judge.choose_roles(rows)
    is_open = try_equal_wordings(verifier, verdicts, groups, is_query, is_target)
    return join_links(
        repeats,
        report_verdicts(verdicts, rows),
        make_links(Kind.OPEN, rows[is_open]),
        make_links(Kind.UNKNOWN, rows[verifier.wording.known_counts == 0]),
        make_links(Kind.QUERY, rows[is_query]),
    )
