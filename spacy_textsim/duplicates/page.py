"""Duplicates as one HTML page. It holds its rows as data and draws a few at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.pages import render_page
from ..pairs.alignment.differences import Part, find_parts
from ..pairs.alignment.reader import MAX_CHARACTERS, load_reader
from ..pairs.check.explanation import complete_differences
from ..pairs.marks import describe_differences, mark_pair
from .groups import KEPT
from .result import Duplicates
from .sources import Source
from .summary import count_outcomes

MAX_GROUPS = 200_000
MAX_SHOWN_DUPLICATES = 20
MAX_NEAR_MISSES = 2000
MAX_SHOWN_CHARACTERS = 600
HISTOGRAM_BINS = 20

_CONTEXT_CHARACTERS = 60


def render_duplicate_page(found: Duplicates) -> str:
    source, against, lang, table, is_verified = found.inputs
    target, scores = against or source, found.scores.tolist()
    # The least sure come first, because those are the ones to check.
    groups = [[kept, *sorted(rows, key=scores.__getitem__)] for kept, *rows in found.groups]
    groups = sorted(groups, key=lambda group: scores[group[1]])[:MAX_GROUPS]
    merged = [(row, kept) for kept, *rows in groups for row in rows[:MAX_SHOWN_DUPLICATES]]
    missed = _choose_near_misses(found.rejected_scores)
    pairs = merged + found.rejected[missed].tolist()
    shown = [scores[row] for row, _ in merged] + found.rejected_scores[missed].tolist()
    texts = [target.texts[kept] for _, kept in pairs], [source.texts[row] for row, _ in pairs]
    differences = _find_differences(lang, table, is_verified, len(merged), *texts)
    entries = map(
        _describe_pair, (_name(source, row) for row, _ in pairs), shown, *texts, differences
    )
    data = {
        "groups": [
            [_name(target, kept), len(rows), [next(entries) for _ in rows[:MAX_SHOWN_DUPLICATES]]]
            for kept, *rows in groups
        ],
        "misses": [[_name(target, kept), 1, [next(entries)]] for _, kept in pairs[len(merged) :]],
    }
    return render_page(
        "duplicates/page.html",
        source=source.name,
        against=against and against.name,
        counts=count_outcomes(found)._asdict() | {"groups": len(found.groups)},
        threshold=found.threshold,
        is_verified=is_verified,
        bars=_count_scores(found),
        rejected_count=len(found.rejected),
        data=data,
    )


def _choose_near_misses(scores: np.ndarray) -> np.ndarray:
    """The highest scores, then a share of the pairs that have none."""
    unverified = np.flatnonzero(np.isnan(scores))
    best = np.argsort(-scores, kind="stable")[: len(scores) - len(unverified)]
    return np.concatenate([best[:MAX_NEAR_MISSES], unverified[: MAX_NEAR_MISSES // 10]])


def _find_differences(
    lang: str,
    table: Any,
    is_verified: bool,
    merged_count: int,
    texts1: list[str],
    texts2: list[str],
) -> Iterator[list[Part]]:
    sides = [[text[:MAX_CHARACTERS] for text in texts] for texts in (texts1, texts2)]
    found: Iterator[list[Part]] = ([] for _ in texts1)
    if table.splitter.characters is not None:
        found = (parts.differences for parts in find_parts(load_reader(lang, table), *sides))
    # The check has nothing to add about a pair that it let through.
    for number, (one, other, parts) in enumerate(zip(*sides, found, strict=True)):
        is_passed = is_verified and number < merged_count
        yield parts if is_passed else complete_differences(lang, one, other, parts)


def _name(source: Source, row: int) -> str:
    return f"{row + 1}" if source.ids is None else f"{row + 1} ({source.ids[row]})"


def _describe_pair(name: str, score: float, kept: str, text: str, parts: list[Part]) -> list[Any]:
    reason = describe_differences(parts, len(parts))
    if np.isnan(score):
        is_long = max(len(kept), len(text)) > MAX_CHARACTERS
        reason = "too long to verify" if is_long else f"unknown words differ; {reason}"
    marked = [_shorten(stretches) for stretches in mark_pair(kept, text, parts)]
    return [
        name,
        None if np.isnan(score) else round(score, 3),
        reason[:MAX_SHOWN_CHARACTERS],
        *marked,
    ]


def _shorten(stretches: list[tuple[str, bool]]) -> list[str]:
    """Plain and marked stretches in turn. A long text keeps the surroundings of its marks."""
    is_long = sum(len(text) for text, _ in stretches) > MAX_SHOWN_CHARACTERS
    shown, room = [""], MAX_SHOWN_CHARACTERS
    for text, is_marked in stretches:
        if room <= 0:
            return [*shown, "…"]
        if is_long and len(text) > 3 * _CONTEXT_CHARACTERS:
            text = f"{text[:_CONTEXT_CHARACTERS]} … {text[-_CONTEXT_CHARACTERS:]}"
        if is_marked != (len(shown) % 2 == 0):
            shown.append("")
        shown[-1] += text
        room -= len(text)
    return shown


def _count_scores(found: Duplicates) -> list[dict[str, Any]]:
    merged, apart = (
        np.histogram(scores[~np.isnan(scores)].clip(0, 1), HISTOGRAM_BINS, (0, 1))[0].tolist()
        for scores in (found.scores[found.duplicate_of != KEPT], found.rejected_scores)
    )
    return [
        {"start": place / HISTOGRAM_BINS, "merged": merged[place], "apart": apart[place]}
        for place in range(HISTOGRAM_BINS)
    ]
