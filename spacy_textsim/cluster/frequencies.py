"""The frequencies of all distinct texts. Each partition counts its own, and the counts add up."""

from dataclasses import fields, replace

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import Delayed

from ..pairs.likely.spelling import SLOT_BITS, Frequencies
from .links import Judge, Kind, choose_kind
from .partitions import find_local_repeats


def count_frequencies(texts: dd.DataFrame, repeats: dd.DataFrame) -> dd.DataFrame:
    """As a frame of one partition, which is what a stage can keep."""
    sums = list(map(dask.delayed(_count), texts.to_delayed(), repeats.to_delayed()))
    while len(sums) > 1:  # In twos, so that no worker holds many.
        sums = [one + other for one, other in zip(sums[::2], sums[1::2], strict=False)] + (
            sums[-1:] if len(sums) % 2 else []
        )
    return dd.from_delayed(dask.delayed(_pack)(sums[0]), {"count": "int64"}, verify_meta=False)


def inform(judge: Judge, counted: dd.DataFrame) -> Delayed:
    """The judge, with these frequencies. They go from worker to worker, and not with each task."""
    return dask.delayed(_inform)(judge, counted.to_delayed()[0])


def _count(texts: pd.DataFrame, repeats: pd.DataFrame) -> Frequencies:
    texts = texts.iloc[find_local_repeats(texts).distinct]
    is_repeat = texts["row"].isin(choose_kind(repeats, Kind.REPEAT)["row"])
    return Frequencies.count(texts.loc[~is_repeat, "text"].tolist())


def _pack(frequencies: Frequencies) -> pd.DataFrame:
    values = [getattr(frequencies, field.name) for field in fields(frequencies)]
    return pd.DataFrame({"count": np.hstack(values)})


def _inform(judge: Judge, packed: pd.DataFrame) -> Judge:
    counts, totals = np.split(packed["count"].to_numpy(), [1 << SLOT_BITS])
    return replace(judge, frequencies=Frequencies(counts.astype(np.uint32), *totals.tolist()))
