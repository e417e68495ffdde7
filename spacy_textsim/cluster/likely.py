"""From weighed pairs to likely duplicates, by each text's best rank and the file's threshold."""

from functools import partial

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import Delayed

from ..duplicates.groups import Verdicts
from ..duplicates.likely import adapt_threshold, find_best_ranks
from ..pairs.likely.likeness import Weighed
from .groups import settle_pairs
from .links import NO_LINKS, Judge, Kind, choose_kind, make_links
from .partitions import NO_TEXTS, Homes, apply, take_rows
from .weighing import NO_WEIGHED

# A text's best rank, and whether the encoder has read it.
_NO_STANDINGS = NO_LINKS[["row"]].assign(best=np.float32(0), is_read=False)
_NO_SCORES = NO_LINKS.assign(prose=np.float32(0))


def list_standings(weighed: dd.DataFrame, homes: Homes) -> dd.DataFrame:
    """One for each text that is in a pair, at its home."""
    return apply(_unite, _NO_STANDINGS, homes.send(apply(_stand, _NO_STANDINGS, weighed)))


def _stand(weighed: pd.DataFrame) -> pd.DataFrame:
    rows, places = np.unique(weighed[["row", "other"]].to_numpy(), return_inverse=True)
    pairs, is_read = places.reshape(-1, 2), np.zeros(len(rows), bool)
    is_read[pairs] = weighed[["is_read", "is_other_read"]].to_numpy()
    best = find_best_ranks(pairs, weighed["ranks"].to_numpy(), len(rows))
    return pd.DataFrame({"row": rows, "best": best, "is_read": is_read})


def _unite(standings: pd.DataFrame) -> pd.DataFrame:
    return standings.groupby("row", as_index=False).max()


def score_pairs(
    weighed: dd.DataFrame, standings: dd.DataFrame, homes: Homes, judge: Judge
) -> dd.DataFrame:
    """Each pair once, at the home of its later row."""
    like = NO_WEIGHED.assign(rival=np.float32(0))
    with_rivals = apply(_add_rivals, like, homes.send(weighed, "other"), standings)
    return apply(_score, _NO_SCORES, homes.send(with_rivals), standings, judge)


def _add_rivals(weighed: pd.DataFrame, standings: pd.DataFrame) -> pd.DataFrame:
    return weighed.assign(rival=take_rows(standings, weighed["other"])["best"].array)


def _score(pairs: pd.DataFrame, standings: pd.DataFrame, judge: Judge) -> pd.DataFrame:
    # Of two shards that hold a pair, only one may have had the encoder read it.
    pairs = pairs.sort_values(["row", "other", *Weighed._fields])
    pairs = pairs.drop_duplicates(["row", "other"], keep="last")
    rivals = np.column_stack([take_rows(standings, pairs["row"])["best"], pairs["rival"]])
    weighed = Weighed(*(pairs[name].to_numpy() for name in Weighed._fields))
    scores = judge.make_likeness([]).score(weighed, rivals)
    links = make_links(Kind.PASSED, pairs["row"].to_numpy(), pairs["other"].to_numpy(), scores)
    return links.assign(prose=weighed.prose)


def choose_threshold(scores: dd.DataFrame, repeats: dd.DataFrame, informed: Delayed) -> float:
    """One worker gathers a number for each row that has a candidate."""
    parts = map(dask.delayed(_sum_up), scores.to_delayed(), repeats.to_delayed())
    return dask.delayed(_adapt)(list(parts), informed).compute()


def _sum_up(scores: pd.DataFrame, repeats: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    prose, queries = scores["prose"].to_numpy(float), choose_kind(repeats, Kind.QUERY)
    best = scores.groupby("row")["score"].max().to_numpy()
    return best, np.array([prose.sum(), len(prose), len(queries)])


def _adapt(parts: list[tuple[np.ndarray, np.ndarray]], judge: Judge) -> float:
    best, sums = zip(*parts, strict=True)
    prose, pair_count, query_count = np.sum(sums, axis=0).tolist()
    likeness, prose = judge.make_likeness([]), prose / max(pair_count, 1)
    return adapt_threshold(likeness, np.concatenate(best), int(query_count), prose)


def settle_likely(
    texts: dd.DataFrame,
    scores: dd.DataFrame,
    standings: dd.DataFrame,
    homes: Homes,
    judge: Judge,
    informed: Delayed,
    threshold: float,
    shard_count: int,
) -> dd.DataFrame:
    """One link for each distinct text that is a likely duplicate, at its home."""
    passed = apply(_choose_passed, NO_LINKS, scores, threshold)
    members = apply(_join_texts, _NO_STANDINGS.assign(text=NO_TEXTS["text"]), standings, texts)
    # Each task has the encoder read a share, so their number must not vary with the workers'.
    prepare = dask.delayed(partial)(_prepare, informed, threshold)
    return settle_pairs(members, [passed], homes, judge, prepare, shard_count)


def _choose_passed(scores: pd.DataFrame, threshold: float) -> pd.DataFrame:
    return scores[scores["score"].to_numpy() >= threshold].drop(columns="prose")


def _join_texts(standings: pd.DataFrame, texts: pd.DataFrame) -> pd.DataFrame:
    return standings.assign(text=take_rows(texts, standings["row"])["text"].array)


def _prepare(judge: Judge, threshold: float, members: pd.DataFrame) -> Verdicts:
    likeness, best = judge.make_likeness(members["text"].tolist()), members["best"].to_numpy()

    def score(pairs: np.ndarray) -> np.ndarray:
        likeness.read(pairs[members["is_read"].to_numpy()[pairs]])
        return likeness.score(likeness.weigh(pairs), best[pairs])

    return Verdicts(score, threshold, len(members))
