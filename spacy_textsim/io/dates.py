"""A column of dates, as people and their programs write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np
from dateutil import parser

from ..core.errors import TextsimError
from ..core.texts import is_missing, number_distinct
from .cells import as_text
from .formats import FileError

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
NO_DATE = {"", "-", "n/a", "na", "nan", "nat", "none", "null", "unknown"}
# Numbers in this range are days as spreadsheets count them: the years 1954 to 2064.
SERIAL_DAYS = range(20_000, 60_000)

_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_SPACED_DATE = re.compile(r"^(\d\d?) (\d\d?) (?=\d\d)")
_YEAR_OR_MONTH = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])?")
_EAST_ASIAN_DATE = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_UNIX_TIME = re.compile(r"(1\d{9}|\d{9})(?:\d{3}){0,3}(?:\.\d+)?")
_YEARLESS = datetime(1, 1, 1)


def read_dates(cells: Sequence[Any], column: str, order: str | None = None) -> np.ndarray:
    """Times to the second, NaT where there is none. Those with an offset are given in UTC.

    The whole column settles whether 01/02/2026 has its day or its month first, unless `order` does.
    """
    if order not in (None, *ORDERS):
        raise TextsimError(f"The order of dates is {', '.join(ORDERS)} or none, not {order!r:.20}.")
    spellings, text_of = number_distinct(map(_spell, cells))
    rows = dict(zip(spellings, np.unique(text_of, return_index=True)[1] + 1, strict=True))
    order = order or _choose_order(rows, column)
    times = []
    for text, row in rows.items():
        try:
            times.append(None if text.lower() in NO_DATE else _parse(text, order))
        except (ValueError, OverflowError):
            raise FileError(
                f"{column!r} holds {text!r:.40}, which is not a date with a year, such as "
                "2026-12-31 or 31 Dec 2026.",
                row=int(row),
            ) from None
    if rows and not any(times):
        raise FileError(f"{column!r} holds no date.")
    return np.array(times, "M8[s]")[text_of]


def _spell(cell: Any) -> str:
    text = "" if is_missing(cell) else " ".join(as_text(cell).split())
    return _SPACED_DATE.sub(r"\1/\2/", text)


def _arrange(match: re.Match[str], order: str) -> date | None:
    fields = dict(zip(order, map(int, match.group(1, 3, 4)), strict=True))
    year = fields["y"] + (0 if fields["y"] > 99 else 2000 if fields["y"] < 69 else 1900)
    with suppress(ValueError):
        return date(year, fields["m"], fields["d"])
    return None


def _choose_order(rows: dict[str, Any], column: str) -> str:
    matches = [match for text in rows if (match := _NUMERIC_DATE.search(text))]
    orders = ["dmy", "mdy"]
    # In 26/03/15 and 26/03/16, the part that changes least may well be the year.
    if len({match[1] for match in matches}) < len({match[4] for match in matches}):
        orders.append("ymd")
    for match in matches:
        if fitting := [order for order in orders if _arrange(match, order)]:
            orders = fitting
        elif any(_arrange(match, order) for order in ORDERS):
            raise FileError(
                f"{column!r} holds {match[0]!r}, but other dates there have the "
                f"{ORDERS[orders[0]]}. Write them all in one order.",
                row=int(rows[match.string]),
            )
    for match in matches:
        if len({_arrange(match, order) for order in orders} - {None}) > 1:
            cures = " or ".join(f"{order} ({ORDERS[order]})" for order in orders)
            raise FileError(
                f"the order of day and month in {column!r} is ambiguous, as in {match[0]!r}. "
                f"Give --date-order {cures}.",
                row=int(rows[match.string]),
            )
    return orders[0]


def _parse(text: str, order: str) -> datetime:
    if match := _UNIX_TIME.fullmatch(text):
        return datetime(1970, 1, 1) + timedelta(seconds=int(match[1]))
    if _YEAR_OR_MONTH.fullmatch(text):
        return datetime(int(text[:4]), int(text[4:] or 1), 1)
    if re.fullmatch(r"\d{1,7}(\.\d+)?", text):
        if int(float(text)) not in SERIAL_DAYS:
            raise ValueError(text)
        return datetime(1899, 12, 30) + timedelta(float(text))
    text = _NUMERIC_DATE.sub(lambda match: str(_arrange(match, order)), text)
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        # A zone's name alone is not trusted: "CST" and "IST" each stand for several.
        text = _EAST_ASIAN_DATE.sub(r"\1-\2-\3 ", text)
        time = parser.parse(text, default=_YEARLESS, tzinfos=lambda name, offset: offset)
    if time.year == _YEARLESS.year:
        raise ValueError(text)
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
