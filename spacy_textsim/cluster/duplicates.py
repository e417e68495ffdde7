"""The stages of finding duplicates on a cluster."""

from functools import partial
from typing import NamedTuple

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import get_client
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.limits import check_threshold
from ..duplicates.groups import KEPT
from ..duplicates.summary import Counts
from ..duplicates.verifier import NO_SCORER_CURE
from ..pairs.pipelines import choose_scoring_pipeline, get_threshold
from ..search.shards import OVERSIZED
from ..vectors.pipelines import borrow_vectorizer
from .frequencies import count_frequencies, inform
from .groups import prepare_sure, settle_pairs
from .likely import choose_threshold, list_standings, score_pairs, settle_likely
from .links import Judge, Kind, choose_kind, join_links
from .memory import DEDUPE_BYTES, count_row_bytes, measure_room
from .neighbours import choose_crowded, choose_open, cut_shards, link_neighbours
from .outcomes import add_differences, list_fates, look_up
from .partitions import NO_TEXTS, Homes
from .repeats import link_repeats
from .stages import Stages
from .survivors import rank_texts, restore_order
from .weighing import weigh_pairs

# Few shards lose few pairs at their borders, and many keep many workers busy.
WANTED_SHARDS = 8
SHARD_ROWS = range(50_000, 400_001)
MIN_SHARD_ROWS = 100


class Found(NamedTuple):
    fates: dd.DataFrame  # see `list_fates`
    stages: list[dd.DataFrame]  # the links that led there


def check_settings(
    nlp: Language, threshold: float | None, verify: bool, shard_rows: int | None
) -> float:
    """Returns the threshold, which by default is the scorer's own."""
    threshold = get_threshold(nlp, verify) if threshold is None else threshold
    check_threshold(threshold)
    borrow_vectorizer(nlp)
    if verify:
        choose_scoring_pipeline(nlp, NO_SCORER_CURE)
    if shard_rows is not None and shard_rows < MIN_SHARD_ROWS:
        raise TextsimError(f"--shard-rows must be at least {MIN_SHARD_ROWS}, not {shard_rows}.")
    return threshold


def find_fates(
    texts: dd.DataFrame,
    homes: Homes,
    judge: Judge,
    stages: Stages,
    shard_rows: int | None,
    keep: str,
) -> Found:
    """With `keep_max`, the texts have its values in the column `value`."""
    size = shard_rows or stages.remember("shard_rows", lambda: _size_shards(texts, homes, judge))
    if keep == "first" and "value" not in texts.columns:
        return _find_tiers(texts, homes, judge, stages, size)
    ranked = rank_texts(texts, homes, keep, stages)
    found = _find_tiers(ranked.texts[list(NO_TEXTS)], ranked.homes, judge, stages, size)
    fates = stages.keep("order", lambda: restore_order(found.fates, ranked, homes))
    return found._replace(fates=fates)


def _find_tiers(
    texts: dd.DataFrame, homes: Homes, judge: Judge, stages: Stages, shard_rows: int
) -> Found:
    keep = stages.keep
    repeats = keep("repeats", lambda: link_repeats(texts, homes, judge))
    informed = inform(judge, keep("frequencies", lambda: count_frequencies(texts, repeats)))

    def search(name: str, entries: dd.DataFrame, again: bool) -> tuple[dd.DataFrame, dd.DataFrame]:
        # A shuffle ties each shard to a worker. Once they are kept, a free worker takes the next.
        shards = keep(f"{name} shards", lambda: cut_shards(entries, homes, informed, shard_rows))
        # Kept before the shuffle, which starts over whenever a worker is lost.
        by_shard = keep(name, lambda: link_neighbours(shards, informed, again))
        verdicts = choose_kind(by_shard, Kind.PASSED, Kind.UNVERIFIABLE, Kind.CROWDED)
        return by_shard, keep(f"{name} by row", lambda: homes.send(verdicts))

    entries = choose_open(texts, repeats, judge)
    shards, neighbours = search("neighbours", entries, again=False)
    crowded = choose_crowded(entries, neighbours)
    template_shards, templates = search("templates", crowded, again=True)
    links, prepare = [repeats, neighbours, templates], partial(prepare_sure, judge)
    sure = keep("groups", lambda: settle_pairs(texts, links, homes, judge, prepare, len(homes)))

    weighed = keep(
        "weighing", lambda: weigh_pairs(texts, shards, template_shards, sure, homes, informed)
    )
    standings = keep("best ranks", lambda: list_standings(weighed, homes))
    scores = keep("likely scores", lambda: score_pairs(weighed, standings, homes, judge))
    least = stages.remember("likely_threshold", lambda: choose_threshold(scores, repeats, informed))
    likely = keep(
        "likely groups",
        lambda: settle_likely(
            texts, scores, standings, homes, judge, informed, least, shards.npartitions
        ),
    )
    fates = keep("fates", lambda: list_fates(texts, repeats, sure, likely, homes, judge))
    return Found(fates, links)


def describe_fates(
    fates: dd.DataFrame,
    texts: dd.DataFrame,
    ids: dd.DataFrame | None,
    homes: Homes,
    judge: Judge,
    stages: Stages,
) -> dd.DataFrame:
    """Add what `list_columns` needs. `ids` has a partition by `make_ids` for each home."""
    described = stages.keep("differences", lambda: add_differences(fates, texts, homes, judge))
    if ids is None:
        return described
    return stages.keep("ids", lambda: look_up(described, ids, homes, "id"))


def _size_shards(texts: dd.DataFrame, homes: Homes, judge: Judge) -> int:
    """By the input's size alone, unless the smallest worker has too little memory for that."""
    wanted = min(max(homes.row_count // WANTED_SHARDS, SHARD_ROWS[0]), SHARD_ROWS[-1])
    characters = texts["text"].str.len().sum().compute()
    width = dask.delayed(_get_width)(judge).compute()
    row_bytes = count_row_bytes(width, characters / max(homes.row_count, 1))
    room = measure_room(get_client(), DEDUPE_BYTES)
    return int(max(min(wanted, room / row_bytes / OVERSIZED), MIN_SHARD_ROWS))


def _get_width(judge: Judge) -> int:
    return judge.make_likeness(["a"]).encode_meanings(np.arange(1)).shape[1]


def count_outcomes(found: Found, first_partition: int) -> Counts:
    parts = zip(*(frame.to_delayed() for frame in (found.fates, *found.stages)), strict=True)
    counts = dask.compute(*[dask.delayed(_count)(*part) for part in parts][first_partition:])
    return Counts(*map(sum, zip(*counts, strict=True)))


def _count(fates: pd.DataFrame, *stages: pd.DataFrame) -> Counts:
    links = join_links(*stages).drop_duplicates(["row", "other", "kind"])
    return Counts(
        rows=len(fates),
        duplicates=int(((fates["other"] != KEPT) & ~fates["is_likely"]).sum()),
        blank=int(fates["is_blank"].sum()),
        unknown=int(fates["is_unknown"].sum()),
        unverified=len(choose_kind(links, Kind.UNVERIFIABLE)),
        likely=int(fates["is_likely"].sum()),
    )
