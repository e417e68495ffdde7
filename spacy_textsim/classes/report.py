"""What training tells of a classifier."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language

from ..io.results import Result
from ..vectors.content import Content
from .labels import LabelledTexts
from .validation import HeldOut

CLASSES_NAMED = 10

logger = logging.getLogger(__name__)


@dataclass(repr=False, eq=False)
class TrainingReport(Result):
    """How a trained classifier does on texts that it had not seen.

    Its table has a row for each `dev` text, or else for each training text: `text`, `label`, and
    for the rows that were held out, `predicted_label` and `confidence`.
    """

    nlp: Language
    data: LabelledTexts
    dev: LabelledTexts | None
    held_out: HeldOut | None
    content: Content
    source: str
    guessed_texts: int = 0

    column_types = {"label": object, "predicted_label": object, "confidence": float}

    @property
    def accuracy(self) -> float | None:
        """The share of the held-out texts whose likeliest label is right, if any were held out."""
        return self.held_out.probabilities.accuracy if self.held_out else None

    def summarize(self) -> str:
        if self.held_out is None:
            return self.describe_sizes()
        count = len(self.held_out.texts)
        return f"{self.describe_sizes()} Accuracy on {count:,} held-out texts: {self.accuracy:.1%}."

    def describe_sizes(self) -> str:
        guessed = f", and {self.guessed_texts:,} unlabelled ones" if self.guessed_texts else ""
        return f"{len(self.data):,} texts in {len(self.data.labels):,} classes{guessed}."

    def log(self) -> None:
        for line in filter(None, [self.content.set_aside.summary, self.summarize()]):
            logger.info(line)
        if self.held_out and (missed := self.held_out.probabilities.list_missed(self.data.labels)):
            logger.warning(
                f"{len(missed):,} class(es) never won and need more texts: {missed[:CLASSES_NAMED]}"
            )

    def list_columns(self) -> Mapping[str, Any]:
        tested, classes = self.dev or self.data, np.array(self.data.classes, object)
        texts = self.dev.given if self.dev else self.content.originals
        labels, predicted, confidences = np.full((3, len(texts)), None)
        is_multilabel = tested.is_multilabel
        for row, targets in zip(tested.rows.tolist(), tested.targets, strict=True):
            labels[row] = classes[targets].tolist() if is_multilabel else classes[targets.argmax()]
        if self.held_out:
            _, rows, (probabilities, _) = self.held_out
            predicted[rows] = classes[probabilities.argmax(axis=1)]
            confidences[rows] = probabilities.max(axis=1).astype(float).round(4)
        return {
            "text": texts,
            "label": labels.tolist(),
            "predicted_label": predicted.tolist(),
            "confidence": confidences.tolist(),
        }

    def render_page(self) -> str:
        from .page import render_class_page

        values = {"source": self.source, "sizes": self.describe_sizes(), "content": self.content}
        return render_class_page(self.nlp, self.data, self.held_out, **values)
