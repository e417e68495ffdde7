import numpy as np
import pytest
from scipy.stats import fisher_exact

from spacy_textsim.topics.trends import FALSE_ALARMS, compare, follow, name_trend

START = np.datetime64("2026-01-05T00:00:00")
DAY = np.timedelta64(86400, "s")


def draw(rng, size=3000):
    """Thirty topics and some misfits over twenty weeks, with ever more rows a day."""
    return rng.integers(-1, 30, size), START + (140 * rng.random(size) ** 0.6).astype(int) * DAY


def test_what_starts_or_grows_is_found_and_what_is_over_is_not():
    rng = np.random.default_rng(0)
    topics, times = draw(rng)
    days, chance = (times - START) // DAY, rng.random(len(topics))
    topics[(days >= 126) & (chance < 0.05)] = 30
    topics[(days >= 91) & (chance > 0.92)] = 4
    topics[(days >= 98) & (days < 112) & (abs(chance - 0.5) < 0.15)] = 7
    timeline = follow(topics, 31, times)
    assert {rise.topic: name_trend(rise) for rise in timeline.findings} == {30: "new", 4: "rising"}
    assert (timeline.kind, timeline.parts[:2]) == ("week", ["2026-01-05", "2026-01-12"])
    assert timeline.counts[4].tolist() == np.bincount(days[topics == 4] // 7).tolist()


def test_shuffled_dates_raise_few_alarms():
    rng = np.random.default_rng(0)
    runs = (follow(topics, 30, times) for topics, times in (draw(rng) for _ in range(100)))
    assert sum(bool(timeline.findings) for timeline in runs) <= 3


@pytest.mark.parametrize(
    ("days", "kind"), [(0, "day"), (1.5, "hour"), (30, "day"), (400, "month"), (9000, "year")]
)
def test_the_period_suits_the_span_and_placeholders_do_not_stretch_it(days, kind):
    times = START + np.linspace(0, days * 86400, 200).astype("m8[s]")
    times[1:3] = np.datetime64("NaT"), np.datetime64("1700-01-01")
    timeline = follow(np.zeros(200, int), 1, times)
    assert (timeline.kind, timeline.totals.sum(), timeline.findings) == (kind, 198, [])


def test_a_comparison_agrees_with_fishers_test():
    topics = np.repeat([0, 1, 0, 1], [60, 40, 10, 40])
    comparison = compare(topics, 2, ["North", " north"] * 50 + [None] * 50)
    assert comparison.parts == ["North", "(blank)"]
    assert comparison.counts.tolist() == [[60, 10], [40, 40]]
    assert sorted(comparison.findings) == [(0, "North", 0.6, 0.2), (1, "(blank)", 0.8, 0.4)]
    for extra in range(0, 30, 3):
        table = [[20 + extra, 10], [80 - extra, 90]]
        topics = np.repeat([0, 0, -1, -1], np.ravel(table))
        found = compare(topics, 1, np.repeat(list("abab"), np.ravel(table))).findings
        assert bool(found) == (fisher_exact(table, "greater").pvalue < FALSE_ALARMS / 2)


def test_rare_values_share_a_column():
    comparison = compare(np.zeros(100, int), 1, [0] * 50 + list(range(1, 51)))
    assert (comparison.parts[-1], comparison.totals[[0, -1]].tolist()) == ("(43 more)", [50, 43])
