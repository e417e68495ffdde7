from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_textsim import TextsimError
from spacy_textsim.io.dates import read_dates

FORMS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y %m %d", "%d %m %Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%m/%d/%y"),
    *("%d %B %Y", "%b %d, %Y", "%d-%b-%y", "%A, %d %b %Y", "%Y年%m月%d日", "%d. %m. %Y"),
]


@settings(max_examples=5)
@given(st.lists(st.dates(date(2001, 1, 1), date(2030, 1, 1))))
def test_dates_come_back_from_every_form(days):
    days = [*days, date(2026, 12, 31), date(2026, 12, 30)]
    for form in FORMS:
        order = "dmy" if form == "%d-%m-%y" else "mdy" if form == "%m/%d/%y" else None
        read = read_dates([day.strftime(form) for day in days], "day", order)
        assert read.astype("M8[D]").tolist() == days, form


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-24T14:30:00Z",
        "2026-03-24 06:30:00 -0800",
        "Tue Mar 24 14:30:00 +0000 2026",
        "March 24th, 2026 at 2:30 pm",
        "3/24/26 2:30 PM EST",
        "14:30 24.03.2026",
        1774362600,
        "1774362600000",
        46105.604166667,
        datetime(2026, 3, 24, 14, 30),
        np.datetime64("2026-03-24T14:30"),
    ],
)
def test_times(cell):
    read = read_dates([cell, None, " ", "N/A", np.nan], "day")
    assert read.tolist() == [datetime(2026, 3, 24, 14, 30), *[None] * 4]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/01/2026", "01/02/2026"], r"row 2: .* 'day' is ambiguous.*'01/02/2026'.*--date-order"),
        (["01 02 2026"], "ambiguous"),
        (["26/03/15", "26/03/16"], "ambiguous.* ymd"),
        (["13/01/2026", "01/13/2026"], "row 2: .*other dates there have the day first"),
        (["2026-01-01", "31/02/2026"], "row 2: 'day' holds '31/02/2026'"),
        (["3 May"], "with a year"),
        (["17"], "not a date"),
        (["soon"], "not a date"),
        (["", None], "holds no date"),
    ],
)
def test_what_is_in_doubt_is_refused(cells, message):
    with pytest.raises(TextsimError, match=message):
        read_dates(cells, "day")


def test_an_order_settles_the_doubt():
    read = [str(read_dates(["01/02/03"], "day", order)[0])[:10] for order in ("dmy", "mdy", "ymd")]
    assert read == ["2003-02-01", "2003-01-02", "2001-02-03"]
