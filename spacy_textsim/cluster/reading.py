"""What the rows say. The cleaner learns from the very rows that one machine would sample."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from ..duplicates.reading import learn_cleaner, read_texts
from ..text.cleaning.cleaner import SAMPLE_SIZE, Cleaner, choose_sample
from ..text.cleaning.set_aside import survey_sample
from ..vectors.foreign import NAMED_ROWS, describe_foreign, find_foreign
from ..vectors.job_encoder import choose_encoder
from .dataset import Partition
from .links import Judge
from .partitions import TEXT, Homes, apply
from .shipment import Shipped
from .stages import Stages


def read_frame(
    texts: dd.DataFrame, homes: Homes, judge: Judge, stages: Stages, raw: bool
) -> tuple[dd.DataFrame, Cleaner]:
    """The texts without their wrapping, and the cleaner that took it off."""
    settings = stages.remember("cleaner", lambda: _learn(texts, homes, judge, raw))
    cleaner = Cleaner.from_settings(settings)
    return stages.keep("reading", lambda: apply(_read, texts._meta, texts, judge, cleaner)), cleaner


def _learn(texts: dd.DataFrame, homes: Homes, judge: Judge, raw: bool) -> dict | None:
    first_own = judge.reference_count or 0
    own = first_own + np.array(choose_sample(homes.row_count - first_own), int)
    sample = texts[texts["row"].isin([*choose_sample(first_own), *own.tolist()])].compute()
    is_own = sample["row"] >= first_own
    files = [sample.loc[chosen, "text"].tolist() for chosen in (is_own, ~is_own)]
    return dask.delayed(_learn_settings)(judge, raw, dask.delayed(files, traverse=False)).compute()


def _learn_settings(judge: Judge, raw: bool, files: list[list[str]]) -> dict | None:
    return learn_cleaner(judge.model.load(), raw, *files).to_settings()


def _read(part: pd.DataFrame, judge: Judge, cleaner: Cleaner) -> pd.DataFrame:
    nlp, encoder = judge.model.load_with_encoder()
    (said, asides, is_foreign), _ = read_texts(nlp, part["text"].tolist(), cleaner, encoder)
    return part.assign(
        text=pd.array(said, TEXT), aside=pd.array(asides, TEXT), is_foreign=is_foreign
    )


def draw_sample(partitions: Sequence[Partition]) -> list[str]:
    homes = Homes.from_sizes([partition.size for partition in partitions])
    rows = np.array(choose_sample(homes.row_count), int)
    chosen = np.split(rows, np.searchsorted(rows, homes.starts[1:]))
    calls = zip(partitions, chosen, homes.starts, strict=True)
    taken = (dask.delayed(_take)(part, rows - start) for part, rows, start in calls if len(rows))
    return [text for texts in dask.compute(*taken) for text in texts]


def _take(partition: Partition, rows: np.ndarray) -> list[str]:
    texts = partition.list_texts()
    return [texts[row] for row in rows.tolist()]


class _Survey(NamedTuple):
    wrapped_count: int
    some_wrapped: list[str]
    languages: Counter[str]
    first_foreign: list[int]


def list_notes(
    partitions: Sequence[Partition], model: Shipped, cleaner: Cleaner, checks_language: bool = True
) -> list[str]:
    """The summary's lines on wrapping and on other languages."""
    starts = Homes.from_sizes([partition.size for partition in partitions]).starts
    share = SAMPLE_SIZE // len(partitions) + 1
    calls = zip(partitions, starts, strict=True)
    surveys = dask.compute(
        *(dask.delayed(_survey)(*call, model, cleaner, share, checks_language) for call in calls)
    )
    counts, samples, languages, rows = zip(*surveys, strict=True)
    set_aside = survey_sample(cleaner, [text for some in samples for text in some], sum(counts))
    foreign = describe_foreign(sum(languages, Counter()), [row for some in rows for row in some])
    return list(filter(None, [set_aside.summary, foreign]))


def _survey(
    partition: Partition,
    start: int,
    model: Shipped,
    cleaner: Cleaner,
    share: int,
    checks_language: bool,
) -> _Survey:
    (nlp, encoder), texts = model.load_with_encoder(), partition.list_texts()
    said = cleaner.clean(texts)
    wrapped = [text for text, read in zip(texts, said, strict=True) if text != read]
    if not checks_language:
        return _Survey(len(wrapped), wrapped[:share], Counter(), [])
    codes = find_foreign(nlp, choose_encoder(nlp, encoder), said).languages
    (rows,) = codes.nonzero()
    languages = Counter(codes[rows].tolist())
    first_rows = (start + rows[: NAMED_ROWS + 1]).tolist()
    return _Survey(len(wrapped), wrapped[:share], languages, first_rows)
