"""Duplicates as one HTML page. It holds its rows as data and draws a few at a time."""

import hashlib
import json
from typing import Any

import numpy as np

from ..core.pages import render_page
from .decisions import Choice, Decisions
from .groups import KEPT
from .outcome import Outcome
from .output import list_pairs
from .page_cards import Cards
from .summary import count_outcomes, describe_decisions, find_conflicts

MAX_GROUPS = 200_000
MAX_NEAR_MISSES = 2000
ROWS_PER_CARD = 20
HISTOGRAM_BINS = 20


def render_duplicate_page(found: Outcome) -> str:
    inputs, cards = found.inputs, Cards(found.inputs)
    scores = (found.scores + found.likely_scores).tolist()  # A row has at most one of the two.
    conflicts = [
        p for at in (found.duplicate_of, found.likely_of) for p in find_conflicts(found, at)
    ]
    likely = _gather(list_pairs(found.likely_of), scores, best_first=True)
    # Of sure duplicates, the least sure are the ones to check.
    sure = _gather(list_pairs(found.duplicate_of), scores, best_first=False)
    missed = _choose_near_misses(found)
    earlier = _sort_decisions(found)
    lists = {
        "conflicts": cards.from_groups(_split(_gather(conflicts, scores, best_first=True)), scores),
        "questions": cards.from_pairs(found.questions, found.question_scores),
        "likely": cards.from_groups(_split(likely), scores),
        "sure": cards.from_groups(sure, scores, ROWS_PER_CARD, has_passed=inputs.is_verified),
        "misses": cards.from_pairs(found.rejected[missed], found.rejected_scores[missed]),
        "decided": cards.from_texts([decision[:2] for decision in earlier]),
    }
    data: dict[str, Any] = {
        "earlier": [
            [cards.number(one), cards.number(other), is_same, *map(cards.number, keep)]
            for one, other, is_same, *keep in earlier
        ],
        "texts": cards.texts,
        "canKeep": inputs.against is None,
    }
    # The browser saves progress under this key, as positions in `texts`.
    content = json.dumps([data, inputs.source.texts, inputs.against and inputs.against.texts])
    data |= {"key": hashlib.sha256(content.encode()).hexdigest(), "lists": lists}
    return render_page(
        "duplicates/page.html",
        found=found,
        inputs=inputs,
        counts=count_outcomes(found),
        conflict_count=None if inputs.source.labels is None else len(conflicts),
        notes=describe_decisions(found),
        is_cut=MAX_GROUPS in (len(sure), len(likely)) and MAX_GROUPS,
        bars=_count_scores(found),
        data=data,
    )


def _gather(pairs: list[list[int]], scores: list[float], *, best_first: bool) -> list[list[int]]:
    """Each kept row, followed by the rows that point to it."""
    groups: dict[int, list[int]] = {}
    for row, kept in sorted(pairs, key=lambda pair: scores[pair[0]], reverse=best_first):
        groups.setdefault(kept, [kept]).append(row)
    return list(groups.values())[:MAX_GROUPS]


def _split(groups: list[list[int]]) -> list[list[int]]:
    return [
        [kept, *rows[start : start + ROWS_PER_CARD]]
        for kept, *rows in groups
        for start in range(0, len(rows), ROWS_PER_CARD)
    ]


def _choose_near_misses(found: Outcome) -> np.ndarray:
    """The highest scores of pairs that are not likely, then a share of those that have none."""
    scores, (rows, neighbours) = found.rejected_scores, found.rejected.T
    places = np.flatnonzero(found.likely_of[rows] != neighbours)
    scored, unverified = places[~np.isnan(scores[places])], places[np.isnan(scores[places])]
    best = scored[np.argsort(-scores[scored], kind="stable")]
    return np.concatenate([best[:MAX_NEAR_MISSES], unverified[: MAX_NEAR_MISSES // 10]])


def _sort_decisions(found: Outcome) -> list[Any]:
    """In the page, a later choice of a text to keep outranks an earlier one."""
    decisions = Decisions(found.decisions, [])
    ranks = {text: rank for rank, text in enumerate(decisions.chosen)}
    return sorted(
        decisions.given,
        key=lambda item: -ranks[item.keep] if isinstance(item, Choice) else -len(ranks),
    )


def _count_scores(found: Outcome) -> list[dict[str, Any]]:
    merged, apart = (
        np.histogram(scores[~np.isnan(scores)].clip(0, 1), HISTOGRAM_BINS, (0, 1))[0].tolist()
        for scores in (found.scores[found.duplicate_of != KEPT], found.rejected_scores)
    )
    return [
        {"start": place / HISTOGRAM_BINS, "merged": merged[place], "apart": apart[place]}
        for place in range(HISTOGRAM_BINS)
    ]
