"""For `keep` and `keep_max`, rows are sorted by the rule of one machine and numbered anew.

Some rows of a sample mark the borders of partitions. To find its partition, a row is ranked
together with those.
"""

from typing import NamedTuple

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from ..duplicates.groups import KEPT
from ..duplicates.survivors import rank_rows
from .outcomes import look_up
from .partitions import NO_TEXTS, Homes, apply, hash_values, route
from .stages import Stages

SAMPLE_ROWS_PER_PARTITION = 100
# What a row takes beside its text, in characters. Partitions of long texts then hold fewer rows.
ROW_WEIGHT = 200


class Ranked(NamedTuple):
    texts: dd.DataFrame  # `row` is the rank, and `origin` the row in the input
    homes: Homes


def rank_texts(texts: dd.DataFrame, homes: Homes, keep: str, stages: Stages) -> Ranked:
    """With `keep_max`, the texts have its values in the column `value`."""
    parts = stages.keep("ranks", lambda: _sort(texts, homes, keep)).to_delayed()
    sizes = stages.remember("rank_sizes", lambda: dask.compute(*map(dask.delayed(len), parts)))
    homes = Homes.from_sizes(sizes)
    numbered = list(map(dask.delayed(_number), parts, homes.starts))
    return Ranked(dd.from_delayed(numbered, NO_TEXTS.assign(origin=0), verify_meta=False), homes)


def _sort(texts: dd.DataFrame, homes: Homes, keep: str) -> dd.DataFrame:
    share = SAMPLE_ROWS_PER_PARTITION * len(homes) / max(homes.row_count, 1)
    sample = apply(_draw, texts._meta, texts, share).repartition(npartitions=1)
    borders = apply(_choose_borders, texts._meta, sample, keep, len(homes)).to_delayed()[0]
    addressed = apply(_address, texts._meta.assign(part=0), texts, borders, keep)
    return apply(_order, texts._meta, route(addressed, len(homes)), keep)


def _rank(texts: pd.DataFrame, keep: str) -> np.ndarray:
    values = texts["value"].tolist() if "value" in texts else None
    return rank_rows(texts["text"].tolist(), keep, values)


def _order(texts: pd.DataFrame, keep: str) -> pd.DataFrame:
    return texts.iloc[_rank(texts, keep)].reset_index(drop=True)


def _draw(texts: pd.DataFrame, share: float) -> pd.DataFrame:
    return texts[hash_values(texts["row"].to_numpy()) <= share * 2.0**63]


def _choose_borders(sample: pd.DataFrame, keep: str, count: int) -> pd.DataFrame:
    sample = _order(sample, keep)
    weights = sample["text"].str.len().to_numpy(int) + ROW_WEIGHT
    parts = (weights.cumsum() - weights) * count // max(weights.sum(), 1)
    return sample[np.diff(parts, prepend=0) > 0]


def _address(texts: pd.DataFrame, borders: pd.DataFrame, keep: str) -> pd.DataFrame:
    both = pd.concat([texts, borders]).drop_duplicates("row").sort_values("row")
    both = _order(both, keep)
    both["part"] = both["row"].isin(borders["row"]).cumsum()
    return both[both["row"].isin(texts["row"])]


def _number(texts: pd.DataFrame, start: int) -> pd.DataFrame:
    return texts[list(NO_TEXTS)].assign(row=start + np.arange(len(texts)), origin=texts["row"])


def restore_order(fates: dd.DataFrame, ranked: Ranked, homes: Homes) -> dd.DataFrame:
    """Give the rows, and those that they point to, their numbers in the input."""
    origins = apply(_list_origins, _list_origins(ranked.texts._meta), ranked.texts)
    found = look_up(fates, origins, ranked.homes, "origin")
    return homes.send(apply(_renumber, fates._meta, found, origins))


def _list_origins(texts: pd.DataFrame) -> pd.DataFrame:
    return texts[["row", "origin"]].astype({"origin": "Int64"})


def _renumber(fates: pd.DataFrame, origins: pd.DataFrame) -> pd.DataFrame:
    return fates.drop(columns="origin").assign(
        row=origins["origin"].to_numpy(np.int64),
        other=fates["origin"].to_numpy(np.int64, na_value=KEPT),
    )
