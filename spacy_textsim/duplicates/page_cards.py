"""The report's data, in the form that page_cards.js describes."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..io.cells import as_text
from ..pairs.alignment.reader import MAX_CHARACTERS
from ..pairs.marks import describe_differences
from ..pairs.offsets import trace_parts
from .differences import find_differences
from .reading import split_texts
from .sources import Inputs, Source

MAX_MARKS = 100
MAX_REASON_CHARACTERS = 300
THOROUGH_PAIRS = 5000  # of each list, which is more than a person reads

Card = list[Any]


class Cards:
    """Each text is stored once and whole, because a decision must spell it exactly."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._numbers: dict[str, int] = {}

    @property
    def texts(self) -> list[str]:
        return list(self._numbers)

    def number(self, text: str) -> int:
        return self._numbers.setdefault(text, len(self._numbers))

    def from_groups(
        self,
        groups: list[list[int]],
        scores: list[float],
        limit: int | None = None,
        *,
        has_passed: bool = False,
    ) -> list[Card]:
        source, target = self._inputs.source, self._inputs.target
        pairs = [(row, kept) for kept, *rows in groups for row in rows[:limit]]
        compared = self._compare(*self._inputs.get_texts(pairs), has_passed)
        return [
            [
                self._describe_row(target, kept),
                [
                    [self._describe_row(source, row), round(scores[row], 3), *next(compared)]
                    for row in rows[:limit]
                ],
                len(rows) - len(rows[:limit]),
            ]
            for kept, *rows in groups
        ]

    def from_pairs(self, pairs: np.ndarray, scores: np.ndarray) -> list[Card]:
        ones, others = self._inputs.get_texts(pairs.tolist())
        cards = []
        for (row, kept), score, one, other, (reason, *marks) in zip(
            pairs.tolist(), scores.tolist(), ones, others, self._compare(ones, others), strict=True
        ):
            shown = None if math.isnan(score) else round(score, 3)
            if shown is None:
                is_long = max(len(one), len(other)) > MAX_CHARACTERS
                reason = "too long to verify" if is_long else f"unknown words differ; {reason}"
            pair = [self._describe_row(self._inputs.source, row), shown, reason, *marks]
            cards.append([self._describe_row(self._inputs.target, kept), [pair], 0])
        return cards

    def from_texts(self, pairs: Sequence[Sequence[str]]) -> list[Card]:
        """For decided pairs, whose texts need not be in any row."""
        ones, others = [one for one, _ in pairs], [other for _, other in pairs]
        wanted, rows = {*ones, *others}, {}
        for source in (self._inputs.source, self._inputs.target) if pairs else ():
            for row, text in enumerate(source.texts):
                if text in wanted and text not in rows:
                    rows[text] = self._describe_row(source, row)
        heads = {text: rows.get(text, [self.number(text), "no row"]) for text in [*ones, *others]}
        return [
            [heads[one], [[heads[other], None, *compared]], 0]
            for one, other, compared in zip(ones, others, self._compare(ones, others), strict=True)
        ]

    def _describe_row(self, source: Source, row: int) -> list[Any]:
        cells = [as_text(column[row]) for column in (source.ids, source.labels) if column]
        place = "other row" if source is self._inputs.against else "row"
        return [self.number(source.texts[row]), f"{place} {row + 1}", *cells]

    def _compare(
        self, ones: list[str], others: list[str], has_passed: bool = False
    ) -> Iterator[list[Any]]:
        lang, table = self._inputs.lang, self._inputs.table
        cleaner = self._inputs.content.cleaner
        kept, own = split_texts(cleaner, ones), split_texts(cleaner, others)
        found = find_differences(
            lang,
            table,
            kept,
            own,
            MAX_MARKS,
            has_passed=has_passed,
            thorough_count=THOROUGH_PAIRS,
        )
        for at, (parts, count) in enumerate(found):
            reason = describe_differences(parts, count)
            if parts and (kept[0][at], own[0][at]) != (ones[at], others[at]):
                parts = trace_parts(cleaner, ones[at], others[at], parts)
            yield [
                reason[:MAX_REASON_CHARACTERS] + "…" * (len(reason) > MAX_REASON_CHARACTERS),
                sorted((*part.offsets1, part.kind == "order") for part in parts if part.offsets1),
                sorted((*part.offsets2, part.kind == "order") for part in parts if part.offsets2),
            ]
