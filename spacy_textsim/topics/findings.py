"""A run's answers, as columns and as a summary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language

from ..vectors.content import Content
from .extensions import list_fields
from .model import TopicModel
from .topic import OTHER, Topic
from .trends import Breakdown
from .view import View

LISTED = 5


class Run(NamedTuple):
    """What the page and a saved pipeline need beside the answers."""

    nlp: Language
    view: View
    model: TopicModel
    content: Content
    source: str
    has_saved_topics: bool
    unedited: Sequence[Topic]
    unedited_sizes: list[int]


@dataclass(repr=False, eq=False)
class Findings:
    topic_of: np.ndarray
    topics: list[Topic]
    fits: np.ndarray
    second_of: np.ndarray
    timeline: Breakdown | None
    comparison: Breakdown | None
    notes: list[str]
    run: Run

    @property
    def labels(self) -> list[str]:
        """Each text's topic label."""
        return self.run.model.spell(self.topic_of, "label")

    @property
    def groups(self) -> list[str]:
        """The name of each text's broad group."""
        return self.run.model.spell(self.topic_of, "group")

    @property
    def is_new(self) -> np.ndarray:
        """For each text, whether its topic is one that this run added to saved topics."""
        return np.array([*(topic.is_new for topic in self.topics), False])[self.topic_of]

    def list_columns(self) -> Mapping[str, Any]:
        values = self.run.model.list_values(self.topic_of, self.fits, self.second_of)
        columns = list(zip(list_fields(), values, strict=True))
        if self.run.has_saved_topics:
            columns.insert(4, ("topic_is_new", self.is_new.tolist()))
        return dict(columns)

    def summarize(self) -> str:
        filled = [topic for topic in self.topics if topic.size]
        parts = [f"Rows: {len(self.topic_of):,}.", f"Topics: {len(filled)}."]
        if self.run.has_saved_topics:
            new = [topic.size for topic in filled if topic.is_new]
            parts.append(f"New topics: {len(new)}, with {sum(new):,} rows.")
        parts.append(f"Left in 'other': {np.count_nonzero(self.topic_of == OTHER):,}.")
        for breakdown, title, link in (
            (self.timeline, "New or rising", "since"),
            (self.comparison, "Commoner than elsewhere", "in"),
        ):
            if breakdown:
                found = breakdown.findings
                listed = [f"'{self.topics[one.topic].label}' {link} {one.part}" for one in found]
                more = f"; and {len(found) - LISTED} more" * (len(found) > LISTED)
                parts.append(f"{title}: {'; '.join(listed[:LISTED]) or 'none'}{more}.")
        return " ".join(parts)
