"""Labelling a whole file, by a trained classifier or by the classes' names."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from ...core.errors import TextsimError
from ...core.pages import render_page
from ...core.texts import Text, get_strings
from ...io.results import Result, get_row_labels
from ...vectors.job_encoder import EncoderChoice
from ..answers import Answers, ask_classifier
from .names import GivenNames

TEXTS_SHOWN = 3


class Classification(Result):
    """What `classify` finds.

    labels: For each text its likeliest label, in the type that it was given, or None.
    confidences: For each text, the probability of its likeliest label.
    classes: The classes, in the order of the probabilities' columns.
    probabilities: An array with a row for each text and a column for each class.
    """

    def __init__(self, answers: Answers, top: int, source: str, row_labels: Any) -> None:
        self.labels, self.classes = answers.labels, list(answers.classes)
        self.probabilities = answers.probabilities
        self.confidences = answers.probabilities.max(axis=1)
        self.content, self.source, self.row_labels = answers.content, source, row_labels
        self.column_types = {"predicted_label": choose_label_type(self.classes)}
        self._columns = answers.list_columns(top)

    def summarize(self) -> str:
        unlabelled = self.labels.count(None)
        return " ".join(
            [f"{len(self.labels):,} rows, {unlabelled:,} left unlabelled.", *self.content.notes]
        )

    def list_columns(self) -> Mapping[str, Any]:
        return self._columns

    def list_shown_columns(self) -> Mapping[str, Any]:
        return {"text": self.content.originals, **self._columns}

    def render_page(self) -> str:
        members: dict[Any, dict[str, None]] = {label: {} for label in [*self.classes, None]}
        for row in np.argsort(-self.confidences, kind="stable").tolist():
            members[self.labels[row]][self.content.originals[row]] = None
        sizes = Counter(self.labels)
        classes = [
            (label, sizes[label], texts[:TEXTS_SHOWN], texts[TEXTS_SHOWN:][-TEXTS_SHOWN:])
            for label in sorted(self.classes, key=lambda label: -sizes[label])
            for texts in [list(members[label])]
        ]
        return render_page("classes/labelling/classification.html", found=self, classes=classes)


def choose_label_type(classes: Iterable[Any]) -> Any:
    """Beside missing cells, pandas would turn whole numbers into floats."""
    kinds = frozenset(map(type, classes))
    return {frozenset([int]): "Int64", frozenset([bool]): "boolean"}.get(kinds, object)


def classify(
    nlp: Language,
    texts: Iterable[Text],
    *,
    classes: GivenNames | None = None,
    top: int = 1,
    explain: bool = False,
    abstention: float | None = None,
    min_precision: float | None = None,
    encoder: EncoderChoice = None,
    raw: bool = False,
    source: str = "The texts",
) -> Classification:
    """Label texts with the pipeline's classifier, or by the classes' names alone.

    nlp: A pipeline with a classifier. With `classes`, `spacy.blank("en")` will do.
    texts: Strings, Docs or Spans.
    classes: A list of names, a dict or data frame of names with descriptions, or a value of
        `--classes`. The names are adapted to the texts, so pass all the texts in one call.
    top: Add this many of the likeliest labels to the columns.
    explain: Add the words that decided.
    abstention: The share of right answers that may be given up to refuse off-topic texts. By
        default the classifier's setting, or 0 with `classes`.
    min_precision: Also abstain below the confidence at which held-out answers were this precise.
    encoder: A sentence-transformers name or folder, an object with `encode`, or "none". By default
        the one that the classifier was trained with; with `classes`, the pipeline's, else the
        embedded one.
    raw: Read the texts as they stand, without cleaning.
    source: What messages and the page call the texts.
    RETURNS: A `Classification`.
    RAISES: There is neither a classifier nor `classes`, `explain` or `min_precision` is given with
        `classes`, or most texts are in a language that the model does not know.
    """
    answers = find_answers(
        nlp,
        get_strings(texts),
        classes,
        explain=explain,
        abstention=abstention,
        min_precision=min_precision,
        encoder=encoder,
        raw=raw,
        source=source,
    )
    return Classification(answers, top, source, get_row_labels(texts))


def find_answers(
    nlp: Language,
    texts: Sequence[str],
    classes: GivenNames | None,
    *,
    explain: bool,
    min_precision: float | None = None,
    **settings: Any,
) -> Answers:
    if classes is None:
        return ask_classifier(nlp, texts, explain=explain, min_precision=min_precision, **settings)
    if explain or min_precision is not None:
        raise TextsimError(
            "--explain and --min-precision need a classifier from `textsim train classes`, in "
            "place of --classes."
        )
    from .by_names import ask_names  # A trained classifier starts sooner without it.

    return ask_names(nlp, texts, classes, **settings)
