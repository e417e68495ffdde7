"""Topics over time and by a column, with one test for a share that is beyond chance."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.texts import is_missing, number_distinct
from ..io.cells import as_text
from ..io.columns import folded
from .topic import OTHER

# The chance that a file whose dates or values are shuffled raises any alarm at all.
FALSE_ALARMS = 0.02
MIN_RATIO = 1.5
# A topic is tested in these latest parts of the rows, each against the rows before.
LATE_PARTS = 0.5, 0.33, 0.2, 0.1, 0.04
# A topic is new if its share used to be under this part of what it is.
NEW_PART = 0.1
MAX_PERIODS = 45
MAX_VALUES = 8
# Each period with NumPy's unit, a number of those, and the first one that starts a period.
PERIODS = {
    "hour": ("h", 1, 0),
    "day": ("D", 1, 0),
    "week": ("D", 7, 4),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, 0),
}


class Excess(NamedTuple):
    """A topic that is commoner in a part of the rows than in the others."""

    topic: int
    part: str  # the value of the column, or the time since which
    share: float
    other_share: float


class Breakdown(NamedTuple):
    """The rows of each topic in each period, or with each value of a column.

    kind: The length of a period, such as "week", or "value".
    parts: Each period's start, or each value.
    counts: An array of shape (topics, parts).
    totals: All the rows of each part, with those that have no topic.
    findings: Where a topic's share is beyond chance, the surest first. Each has `topic`, `part`,
        `share` and `other_share`. Over time, `part` is the start of the rise.
    """

    kind: str
    parts: list[str]
    counts: np.ndarray
    totals: np.ndarray
    findings: list[Excess]


def follow(topic_of: np.ndarray, topic_count: int, times: np.ndarray) -> Breakdown:
    """Rows with no date count nowhere. Nor do those with a placeholder such as 1900-01-01."""
    seconds = times.astype(np.int64)
    low, high = np.quantile(seconds[~np.isnat(times)], [0.02, 0.98], method="nearest")
    reach = max(3 * (high - low), 366 * 86400)
    is_dated = ~np.isnat(times) & (seconds >= low - reach) & (seconds <= high + reach)
    topic_of, (kind, starts, period_of) = topic_of[is_dated], _cut_periods(times[is_dated])
    counts, totals = _count(topic_of, topic_count, period_of, len(starts))
    late_counts, late_totals = (part[..., ::-1].cumsum(-1)[..., ::-1] for part in (counts, totals))
    gaps = np.abs(late_totals[1:, None] / len(topic_of) - LATE_PARTS)
    cuts = np.unique(gaps.argmin(axis=0) + 1) if len(gaps) else np.zeros(0, int)
    names = [starts[cut] for cut in cuts]
    sizes, rises = counts.sum(axis=1), dict[int, Excess]()
    for rise in _find_excess(late_counts[:, cuts], late_totals[cuts], sizes, len(topic_of), names):
        # What flared up and is over is not rising. The last cut but one has rows enough to tell.
        cut = cuts[max(names.index(rise.part), len(cuts) - 2)]
        if late_counts[rise.topic, cut] / late_totals[cut] > rise.share / 2:
            rises.setdefault(rise.topic, rise)
    return Breakdown(kind, starts, counts, totals, list(rises.values()))


def name_trend(rise: Excess) -> str:
    return "new" if rise.other_share < NEW_PART * rise.share else "rising"


def compare(topic_of: np.ndarray, topic_count: int, values: Sequence[Any]) -> Breakdown:
    """Values that differ only in capitals or spacing are one. The commonest comes first."""
    spellings = ["" if is_missing(value) else as_text(value).strip() for value in values]
    _, part_of = number_distinct(map(folded, spellings))
    order = np.argsort(-np.bincount(part_of), kind="stable")
    rows = np.unique(part_of, return_index=True)[1][order[:MAX_VALUES]]
    parts = [spellings[row] or "(blank)" for row in rows.tolist()]
    if len(order) > MAX_VALUES:
        parts.append(f"({len(order) - MAX_VALUES:,} more)")
    part_of = np.minimum(np.argsort(order)[part_of], MAX_VALUES)
    counts, totals = _count(topic_of, topic_count, part_of, len(parts))
    findings = _find_excess(counts, totals, counts.sum(axis=1), len(topic_of), parts)
    return Breakdown("value", parts, counts, totals, findings)


def _cut_periods(times: np.ndarray) -> tuple[str, list[str], np.ndarray]:
    """The shortest kind that gives few periods, their starts, and each time's period."""
    has_hours = bool((times != times.astype("M8[D]")).any())
    for kind, (unit, length, offset) in list(PERIODS.items())[not has_hours :]:  # noqa: B007
        numbers = (times.astype(f"M8[{unit}]").astype(np.int64) - offset) // length
        if np.ptp(numbers) < MAX_PERIODS:
            break
    starts = (np.arange(numbers.min(), numbers.max() + 1) * length + offset).astype(f"M8[{unit}]")
    names = [str(start).replace("T", " ") + ":00" * (unit == "h") for start in starts]
    return kind, names, numbers - numbers.min()


def _count(
    topic_of: np.ndarray, topic_count: int, part_of: np.ndarray, part_count: int
) -> tuple[np.ndarray, np.ndarray]:
    cells = (topic_of - OTHER) * part_count + part_of
    counts = np.bincount(cells, minlength=(topic_count + 1) * part_count)
    counts = counts.reshape(topic_count + 1, part_count)
    return counts[1:], counts.sum(axis=0)


def _find_excess(
    counts: np.ndarray, totals: np.ndarray, sizes: np.ndarray, total: int, parts: list[str]
) -> list[Excess]:
    """Fisher's exact test of each topic in each part, with Bonferroni's correction."""
    from scipy.stats import hypergeom

    shares, others = counts / totals, (sizes[:, None] - counts) / np.maximum(total - totals, 1)
    topics, at = np.nonzero((shares > MIN_RATIO * others) & (totals < total))
    chances = hypergeom.sf(counts[topics, at] - 1, total, sizes[topics], totals[at])
    limit = FALSE_ALARMS / max(int(np.count_nonzero(sizes)) * len(parts), 1)
    return [
        Excess(
            int(topics[one]),
            parts[at[one]],
            *(float(part[topics[one], at[one]]) for part in (shares, others)),
        )
        for one in np.argsort(chances, kind="stable")
        if chances[one] < limit
    ]
