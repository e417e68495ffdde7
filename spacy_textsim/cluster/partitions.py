"""Moving rows between partitions. Every frame here has a column `row`, which counts from 0."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd

from ..core.names import free_name
from ..duplicates.groups import KEPT
from ..duplicates.reading import Reading
from ..duplicates.repeats import Repeats, find_repeats, spell_group
from ..duplicates.survivors import read_value

TEXT = pd.StringDtype("pyarrow")


def hash_values(values: Sequence[Any] | np.ndarray) -> np.ndarray:
    """Hashes that every process agrees on, unlike Python's. None is negative."""
    array = values if isinstance(values, np.ndarray) else np.array(values, object)
    return (pd.util.hash_array(array, categorize=False) >> np.uint64(1)).astype(np.int64)


def make_texts(
    start: int,
    texts: Sequence[str],
    within: Sequence[Any] | None,
    keep_max: Sequence[Any] | None = None,
) -> pd.DataFrame:
    groups = np.zeros(len(texts), np.int64)
    if within is not None:
        spellings = [spell_group(value) for value in within]
        groups = np.where([bool(text) for text in spellings], hash_values(spellings), KEPT)
    rows = np.arange(start, start + len(texts))
    frame = pd.DataFrame({"row": rows, "group": groups, "text": pd.array(texts, TEXT)})
    frame = frame.assign(aside=pd.array([""] * len(texts), TEXT), is_foreign=False)  # until read
    if keep_max is not None:  # As text, the one type that holds them all.
        values = [read_value(row, value) for row, value in enumerate(keep_max, start + 1)]
        spellings = [spell_group(int(v) if isinstance(v, bool) else v) for v in values]
        frame["value"] = pd.array(spellings, TEXT)
    return frame


NO_TEXTS = make_texts(0, [], None)


def get_reading(texts: pd.DataFrame) -> Reading:
    return Reading(texts["text"].tolist(), texts["aside"].tolist(), texts["is_foreign"].to_numpy())


def find_local_repeats(texts: pd.DataFrame) -> Repeats:
    return find_repeats(texts["text"].tolist(), texts["group"].to_numpy(), texts["aside"].tolist())


def choose_names(wanted: Iterable[str], taken: Collection[str]) -> list[str]:
    """Names for added columns. One that is taken becomes name_2, as on one machine."""
    return [free_name(name, taken) for name in wanted]


def apply(
    work: Callable[..., pd.DataFrame], like: pd.DataFrame, *arguments: dd.DataFrame | Any
) -> dd.DataFrame:
    """Call `work` on the first partition of each frame, then on the second of each, and so on."""
    return dd.map_partitions(
        work, *arguments, meta=like, enforce_metadata=False, clear_divisions=True
    )


def route(frame: dd.DataFrame, count: int) -> dd.DataFrame:
    """Send each row to the one of `count` partitions that its column `part` names."""
    like = frame._meta.drop(columns="part")
    if count == 1:  # A shuffle takes a while to start, however little it moves.
        moved = apply(_drop_part, like, frame).repartition(npartitions=1)
    else:
        moved = frame.set_index("part", divisions=list(range(count + 1)))
    return apply(_sort_rows, like, moved)


def _drop_part(part: pd.DataFrame) -> pd.DataFrame:
    return part.drop(columns="part")


def _sort_rows(part: pd.DataFrame) -> pd.DataFrame:
    # A shuffle delivers rows in any order, and results must not depend on that.
    return part.sort_values("row", ignore_index=True)


@dataclass(frozen=True)
class Homes:
    """The input's partitions hold consecutive rows, so a row's number tells where its text is."""

    starts: tuple[int, ...]
    row_count: int

    @classmethod
    def from_sizes(cls, sizes: Sequence[int]) -> "Homes":
        *starts, row_count = np.cumsum([0, *sizes]).tolist()
        return cls(tuple(starts), row_count)

    def __len__(self) -> int:
        return len(self.starts)

    def send(self, frame: dd.DataFrame, column: str = "row") -> dd.DataFrame:
        """Move each row of the frame to the partition of the text that the column names."""
        return route(apply(self._address, frame._meta.assign(part=0), frame, column), len(self))

    def _address(self, part: pd.DataFrame, column: str) -> pd.DataFrame:
        return part.assign(part=np.searchsorted(self.starts, part[column], side="right") - 1)


def take_rows(home: pd.DataFrame, rows: pd.Series) -> pd.DataFrame:
    return home.iloc[np.searchsorted(home["row"], rows)].reset_index(drop=True)
