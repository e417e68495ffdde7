"""Each row's outcome, once the distinct texts are settled."""

from collections.abc import Sequence

import dask.dataframe as dd
import numpy as np
import pandas as pd

from ..duplicates.differences import describe_pairs
from ..duplicates.groups import KEPT
from ..duplicates.output import LIKELY_COLUMNS, SURE_COLUMNS, make_pointers
from ..duplicates.repeats import follow_firsts
from .links import NO_LINKS, Judge, Kind, choose_kind, join_links, make_links
from .partitions import NO_TEXTS, TEXT, Homes, apply, find_local_repeats, take_rows

_NO_FATES = NO_LINKS.drop(columns="kind").assign(is_likely=False, is_blank=False, is_unknown=False)


def list_fates(
    texts: dd.DataFrame,
    repeats: dd.DataFrame,
    sure: dd.DataFrame,
    likely: dd.DataFrame,
    homes: Homes,
    judge: Judge,
) -> dd.DataFrame:
    """A row for each text, in order. `other` is the one that it surely or likely repeats."""
    settled = apply(_gather, NO_LINKS, repeats, sure, likely)
    at_firsts = homes.send(choose_kind(repeats, Kind.REPEAT), "other")
    followers = homes.send(apply(_follow_distant_firsts, NO_LINKS, at_firsts, settled, judge))
    return apply(_follow_local_firsts, _NO_FATES, texts, settled, followers, judge)


def _gather(repeats: pd.DataFrame, sure: pd.DataFrame, likely: pd.DataFrame) -> pd.DataFrame:
    unknown = choose_kind(repeats, Kind.UNKNOWN)
    return join_links(unknown, sure, likely.assign(kind=np.int8(Kind.LIKELY)))


def _follow(
    rows: np.ndarray, firsts: np.ndarray, settled: pd.DataFrame, judge: Judge
) -> pd.DataFrame:
    def find(kind: Kind) -> tuple[np.ndarray, np.ndarray]:
        links = choose_kind(settled, kind)
        found = pd.Index(links["row"]).get_indexer(firsts)  # -1, so the last, for a kept row
        return np.append(links["other"], KEPT)[found], np.append(links["score"], 0)[found]

    fates, scores = follow_firsts(firsts, *find(Kind.PASSED), judge.limit_pointers(rows))
    likely_of, likely_scores = find(Kind.LIKELY)
    is_likely = (fates == KEPT) & (likely_of != KEPT)
    columns = {
        "row": rows,
        "other": np.where(is_likely, likely_of, fates),
        "score": np.where(is_likely, likely_scores, scores).astype(np.float32),
        "is_likely": is_likely,
        "is_unknown": np.isin(firsts, choose_kind(settled, Kind.UNKNOWN)["row"]),
    }
    return pd.DataFrame(columns)


def _follow_distant_firsts(
    repeats: pd.DataFrame, settled: pd.DataFrame, judge: Judge
) -> pd.DataFrame:
    fates = _follow(repeats["row"].to_numpy(), repeats["other"].to_numpy(), settled, judge)
    kinds = np.where(fates["is_likely"], Kind.LIKELY, Kind.PASSED).astype(np.int8)
    unknown = make_links(Kind.UNKNOWN, fates.loc[fates["is_unknown"], "row"].to_numpy())
    return join_links(fates[["row", "other", "score"]].assign(kind=kinds), unknown)


def _follow_local_firsts(
    texts: pd.DataFrame, settled: pd.DataFrame, followers: pd.DataFrame, judge: Judge
) -> pd.DataFrame:
    rows = texts["row"].to_numpy()
    firsts, _, is_blank = find_local_repeats(texts)
    fates = _follow(rows, rows[firsts], join_links(settled, followers), judge)
    return fates.assign(is_blank=is_blank)[list(_NO_FATES)]


def make_ids(start: int, ids: pd.Series) -> pd.DataFrame:
    # The nulls of kept rows would turn NumPy's integers into floats, and round long ones.
    is_plain_number = isinstance(ids.dtype, np.dtype) and ids.dtype.kind in "iub"
    cells = pd.array(ids.to_numpy()) if is_plain_number else ids.array
    return pd.DataFrame({"row": np.arange(start, start + len(ids)), "id": cells})


def look_up(fates: dd.DataFrame, source: dd.DataFrame, homes: Homes, *names: str) -> dd.DataFrame:
    """Add those columns of the row that each points to. `source` has every row, at its home."""
    like, columns = NO_LINKS[["row", "other"]], {name: source._meta[name] for name in names}
    asked = homes.send(apply(_ask_once, like, fates), "other")
    answers = homes.send(apply(_answer, like.assign(**columns), asked, source, names))
    return apply(_hand_out, fates._meta.assign(**columns), fates, answers, names)


def _ask_once(fates: pd.DataFrame) -> pd.DataFrame:
    return fates.loc[fates["other"] != KEPT, ["row", "other"]].drop_duplicates("other")


def _answer(asked: pd.DataFrame, source: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    rows = take_rows(source, asked["other"])
    return asked.assign(**{name: rows[name].array for name in names})


def _hand_out(fates: pd.DataFrame, answers: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    found = pd.Index(answers["other"]).get_indexer(fates["other"])
    return fates.assign(
        **{name: answers[name].array.take(found, allow_fill=True) for name in names}
    )


def add_differences(
    fates: dd.DataFrame, texts: dd.DataFrame, homes: Homes, judge: Judge
) -> dd.DataFrame:
    pairs = look_up(apply(_choose_likely, fates._meta, fates), texts, homes, "text", "aside")
    like = fates._meta.assign(differences=pd.array([], TEXT))
    return apply(_describe, like, fates, pairs, texts, judge)


def _choose_likely(fates: pd.DataFrame) -> pd.DataFrame:
    return fates[fates["is_likely"]]


def _describe(
    fates: pd.DataFrame, pairs: pd.DataFrame, texts: pd.DataFrame, judge: Judge
) -> pd.DataFrame:
    lang, table = str(judge.model.load().lang), judge.prepare(NO_TEXTS)[0].table
    kept_and_own = pairs, take_rows(texts, pairs["row"])
    sides = ((rows["text"].tolist(), rows["aside"].tolist()) for rows in kept_and_own)
    cells = np.full(len(fates), None, object)
    cells[fates["is_likely"]] = describe_pairs(lang, table, *sides)
    return fates.assign(differences=pd.array(cells, TEXT))


def list_columns(fates: pd.DataFrame) -> dict[str, pd.api.extensions.ExtensionArray]:
    columns, is_likely = {}, fates["is_likely"].to_numpy()
    for names, is_in_tier in ((SURE_COLUMNS, ~is_likely), (LIKELY_COLUMNS, is_likely)):
        pointers = np.where(is_in_tier, fates["other"], KEPT)
        for name, cells in make_pointers(pointers, fates["score"].to_numpy(), names).items():
            columns[name] = pd.array(cells.data)
            columns[name][cells.mask] = pd.NA
        if "id" in fates:
            places = np.where(is_in_tier, np.arange(len(fates)), -1)
            columns[f"{names[0]}_id"] = fates["id"].array.take(places, allow_fill=True)
    return columns | {"likely_differences": fates["differences"].array}
