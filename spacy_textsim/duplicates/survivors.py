"""Which row of a group is kept. Rows are ranked first, so each is verified against its survivor."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from numbers import Real
from typing import Any

import numpy as np

from ..core.errors import TextsimError
from ..io.formats import FileError
from ..tables.splitter import measure_lengths
from .repeats import spell_group


def check_keep(keep: str, keep_max: object, against: object) -> None:
    if keep not in ("first", "last", "longest"):
        raise TextsimError(f"`keep` is 'first', 'last' or 'longest', not {keep!r}.")
    if against is not None and (keep != "first" or keep_max is not None):
        raise TextsimError(
            "`keep` and `keep_max` conflict with `against`, whose rows are all kept."
        )


def check_keep_options(keep: str | None, keep_max: str | None, against: object) -> None:
    if against is not None and (keep_max or keep not in (None, "first")):
        raise TextsimError("--keep and --keep-max conflict with --against, whose rows all stay.")


def rank_rows(texts: Sequence[str], keep: str, keep_max: Iterable[Any] | None) -> np.ndarray:
    """The rows, from the one that is most to be kept. `keep` settles ties of `keep_max`."""
    rows = np.arange(len(texts))
    if keep != "first":
        rows = rows[::-1] if keep == "last" else np.argsort(-measure_lengths(texts), kind="stable")
    if keep_max is None:
        return rows
    values = [read_value(row, value) for row, value in enumerate(keep_max, 1)]
    if len(values) != len(texts):
        raise TextsimError(f"`keep_max` needs a value for each of {len(texts)} texts.")
    known = [row for row in rows.tolist() if values[row] is not None]
    try:
        known.sort(key=values.__getitem__, reverse=True)
    except TypeError as error:
        raise TextsimError(
            f"The values that choose the kept row are of two kinds: {error}."
        ) from None
    return np.array(known + [row for row in rows.tolist() if values[row] is None], int)


def put_first(order: np.ndarray, texts: Sequence[str], chosen: Sequence[str]) -> np.ndarray:
    """A person's choice of texts to keep outranks any rule."""
    if not chosen:
        return order
    ranks = {text: rank for rank, text in enumerate(chosen)}
    keys = [ranks.get(texts[row], len(ranks)) for row in order.tolist()]
    return order[np.argsort(keys, kind="stable")]


def read_value(row: int, value: Any) -> Any:
    """A number, a time, or None for a missing value. In a CSV file all of them are text."""
    if not (text := spell_group(value)):
        return None
    if isinstance(value, Real | datetime):
        return value
    for read in (
        (datetime.fromisoformat,)
        if isinstance(value, date)
        else (int, float, datetime.fromisoformat)
    ):
        try:
            return None if (parsed := read(text)) != parsed else parsed
        except ValueError:
            continue
    raise FileError(
        f"cannot choose the kept row by {text!r:.40}. Expected a number such as 1234.5, "
        "or a date such as 2026-12-31.",
        row=row,
    )
