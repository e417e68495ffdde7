"""Each row's outcome, once the distinct texts are settled."""

import dask.dataframe as dd
import numpy as np
import pandas as pd

from ..duplicates.groups import KEPT
from ..duplicates.output import make_pointers
from ..duplicates.repeats import find_repeats, follow_firsts
from .links import NO_LINKS, Judge, Kind, choose_kind, join_links, make_links
from .partitions import Homes, apply, take_rows

_NO_FATES = NO_LINKS.drop(columns="kind").assign(is_blank=False)


def list_fates(
    texts: dd.DataFrame, repeats: dd.DataFrame, settled: dd.DataFrame, homes: Homes, judge: Judge
) -> dd.DataFrame:
    """A row for each text, in order. `other` is its kept row, or KEPT."""
    at_firsts = homes.send(choose_kind(repeats, Kind.REPEAT), "other")
    followers = homes.send(apply(_follow_distant_firsts, NO_LINKS, at_firsts, settled, judge))
    return apply(_follow_local_firsts, _NO_FATES, texts, settled, followers, judge)


def _follow(
    rows: np.ndarray, firsts: np.ndarray, settled: pd.DataFrame, judge: Judge
) -> tuple[np.ndarray, np.ndarray]:
    found = pd.Index(settled["row"]).get_indexer(firsts)  # -1, so the last, for a kept row
    fates, scores = np.append(settled["other"], KEPT), np.append(settled["score"], np.float32(0))
    return follow_firsts(firsts, fates[found], scores[found], judge.limit_pointers(rows))


def _follow_distant_firsts(
    repeats: pd.DataFrame, settled: pd.DataFrame, judge: Judge
) -> pd.DataFrame:
    rows = repeats["row"].to_numpy()
    return make_links(
        Kind.REPEAT, rows, *_follow(rows, repeats["other"].to_numpy(), settled, judge)
    )


def _follow_local_firsts(
    texts: pd.DataFrame, settled: pd.DataFrame, followers: pd.DataFrame, judge: Judge
) -> pd.DataFrame:
    rows = texts["row"].to_numpy()
    firsts, _, is_blank = find_repeats(texts["text"].tolist(), texts["group"].to_numpy())
    fates, scores = _follow(rows, rows[firsts], join_links(settled, followers), judge)
    return pd.DataFrame({"row": rows, "other": fates, "score": scores, "is_blank": is_blank})


def make_ids(start: int, ids: pd.Series) -> pd.DataFrame:
    # The nulls of kept rows would turn NumPy's integers into floats, and round long ones.
    is_plain_number = isinstance(ids.dtype, np.dtype) and ids.dtype.kind in "iub"
    cells = pd.array(ids.to_numpy()) if is_plain_number else ids.array
    return pd.DataFrame({"row": np.arange(start, start + len(ids)), "id": cells})


def add_ids(fates: dd.DataFrame, ids: dd.DataFrame, homes: Homes) -> dd.DataFrame:
    """Add the `id` of each kept row. `ids` has a partition by `make_ids` for each home."""
    like = NO_LINKS[["row", "other"]]
    asked = homes.send(apply(_ask_once, like, fates), "other")
    answers = homes.send(apply(_answer, like.assign(id=ids._meta["id"]), asked, ids))
    return apply(_hand_out, fates._meta.assign(id=ids._meta["id"]), fates, answers)


def _ask_once(fates: pd.DataFrame) -> pd.DataFrame:
    return fates.loc[fates["other"] != KEPT, ["row", "other"]].drop_duplicates("other")


def _answer(asked: pd.DataFrame, ids: pd.DataFrame) -> pd.DataFrame:
    return asked.assign(id=take_rows(ids, asked["other"])["id"].array)


def _hand_out(fates: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    found = pd.Index(answers["other"]).get_indexer(fates["other"])
    return fates.assign(id=answers["id"].array.take(found, allow_fill=True))


def list_columns(fates: pd.DataFrame) -> dict[str, pd.api.extensions.ExtensionArray]:
    columns = {}
    for name, cells in make_pointers(fates["other"].to_numpy(), fates["score"].to_numpy()).items():
        columns[name] = pd.array(cells.data)
        columns[name][cells.mask] = pd.NA
    return columns | ({"duplicate_of_id": fates["id"].array} if "id" in fates else {})
