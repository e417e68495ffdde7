"""An audit's columns, and what its page shows."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from ...core.pages import render_page
from ...core.texts import is_missing, number_distinct
from ...io.results import Result
from ...vectors.content import Content
from ..labelling.classification import choose_label_type
from ..labels import LabelledTexts, rank_in_class

# A label is doubtful from this doubt on, if another is likelier than all the rest together.
MIN_DOUBT = 0.95
MIN_OVERLAP_ROWS, MIN_OVERLAP_SHARE = 3, 0.03
MIN_TEXTS = 5


class Checked(NamedTuple):
    """The rows that have a text which the model can read."""

    rows: np.ndarray
    targets: np.ndarray
    is_labelled: np.ndarray
    copies: np.ndarray  # a number that near copies share
    probabilities: np.ndarray
    doubts: np.ndarray


class Overlap(NamedTuple):
    """Two classes whose texts are taken for each other's.

    classes: The two labels.
    share: The share of their texts that are taken for the other class.
    rows: Those texts' positions, the most doubted first.
    """

    classes: tuple[Any, Any]
    share: float
    rows: list[int]


class Audit(Result):
    """What `audit` finds. Rows count from 0.

    suggested_labels: For each text, the label that a classifier gives which has not seen it, or
        None for a blank text or one in an unknown language. A list, if texts have several labels.
    doubts: For each text, one less the probability that this classifier gives its label, or NaN.
    doubtful_rows: The rows whose labels are likely to be wrong, the most doubted first.
    conflicts: Lists of rows that have the same text, or nearly, but not the same label.
    overlaps: An `Overlap` for each two classes that are often confused, the worst first.
    small_classes: The classes with too few texts for their labels to be tested well.
    """

    def __init__(
        self, checked: Checked, data: LabelledTexts, content: Content, source: str, row_labels: Any
    ) -> None:
        self.content, self.source, self.row_labels = content, source, row_labels
        self.classes, self._checked, size = data.classes, checked, len(content.texts)
        rows, is_labelled, probabilities = checked.rows, checked.is_labelled, checked.probabilities
        best = np.arange(len(self.classes)) == probabilities.argmax(axis=1)[:, None]
        chosen = probabilities >= 0.5 if data.is_multilabel else best
        self.labels = self._name(data.rows, data.targets, data.is_multilabel)
        self.suggested_labels = self._name(rows, chosen, data.is_multilabel)
        self.doubts = np.full(size, np.nan)
        self.doubts[rows[is_labelled]] = checked.doubts[is_labelled]
        is_sure = data.is_multilabel | (probabilities.max(axis=1) >= 0.5)
        self.doubtful_rows = self._sort(rows[is_sure & (self.doubts[rows] >= MIN_DOUBT)])
        self.small_classes = list(compress(self.classes, data.targets.sum(axis=0) < MIN_TEXTS))
        kind = object if data.is_multilabel else choose_label_type(self.classes)
        self.column_types = {"suggested_label": kind, "label_doubt": float}

    @cached_property
    def conflicts(self) -> list[list[int]]:
        rows, _, is_labelled, copies, _, _ = self._checked
        groups = defaultdict(list)
        for row, copy in zip(rows[is_labelled].tolist(), copies[is_labelled], strict=True):
            # One word can set near copies in different classes, and then their suggestions differ.
            groups[copy, str(self.suggested_labels[row])].append(row)
        found = []
        for members in groups.values():
            numbers, labels = number_distinct(str(self.labels[row]) for row in members)
            if len(numbers) > 1:  # The labels take turns, so that a page's few rows show them all.
                found.append([members[at] for at in rank_in_class(labels).argsort(kind="stable")])
        return sorted(found, key=self._measure_variety)

    @cached_property
    def overlaps(self) -> list[Overlap]:
        rows, targets, _, _, probabilities, _ = self._checked
        own, taken = targets.argmax(axis=1), probabilities.argmax(axis=1)
        is_confused = targets.any(axis=1) & ~targets[np.arange(len(rows)), taken]
        confused, sizes, found = defaultdict(list), targets.sum(axis=0), []
        for at in np.flatnonzero(is_confused):
            confused[min(own[at], taken[at]), max(own[at], taken[at])].append(rows[at])
        for (first, second), members in confused.items():
            share = float(len(members) / (sizes[first] + sizes[second]))
            if len(members) >= MIN_OVERLAP_ROWS and share >= MIN_OVERLAP_SHARE:
                pair = self.classes[first], self.classes[second]
                found.append(Overlap(pair, share, self._sort(np.array(members))))
        return sorted(found, key=lambda overlap: -overlap.share)

    def describe_findings(self) -> str:
        return (
            f"{len(self.doubts):,} rows in {len(self.classes):,} classes: "
            f"{len(self.doubtful_rows):,} doubtful label(s), {len(self.conflicts):,} group(s) of "
            f"duplicates with different labels, {len(self.overlaps):,} pair(s) of "
            "overlapping classes."
        )

    def summarize(self) -> str:
        return " ".join([self.describe_findings(), *self.content.notes])

    def list_columns(self) -> Mapping[str, Any]:
        # Large files have many doubts close to 1, which fewer digits could not sort.
        doubts = [None if is_missing(doubt) else doubt for doubt in self.doubts.round(6).tolist()]
        return {"suggested_label": self.suggested_labels, "label_doubt": doubts}

    def list_shown_columns(self) -> Mapping[str, Any]:
        columns = {"text": self.content.originals, "label": self.labels, **self.list_columns()}
        order = self._sort(np.arange(len(self.doubts)))
        return {name: [cells[row] for row in order] for name, cells in columns.items()}

    def render_page(self) -> str:
        return render_page("classes/audit/page.html", found=self, min_texts=MIN_TEXTS)

    def _name(self, rows: np.ndarray, chosen: np.ndarray, as_lists: bool) -> list[Any]:
        names, cells = np.array(self.classes, object), [None] * len(self.content.texts)
        for row, marks in zip(rows.tolist(), chosen, strict=True):
            cells[row] = names[marks].tolist() if as_lists else names[marks.argmax()]
        return cells

    def _measure_variety(self, rows: list[int]) -> float:
        return len({self.content.texts[row] for row in rows}) / len(rows)

    def _sort(self, rows: np.ndarray) -> list[int]:
        return rows[np.argsort(-self.doubts[rows], kind="stable")].tolist()
