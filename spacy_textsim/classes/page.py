"""How a classifier does on held-out texts, and what the filter did, as one HTML page."""

from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_fscore_support
from spacy.language import Language

from ..core.pages import render_page, to_data_url
from .filter.variance_word_filter import VarianceWordFilter
from .labels import LabelledTexts
from .plots import COLOURS, plot_cuts, plot_projections
from .validation import Validation

CONFUSIONS_SHOWN = 15
WORDS_SHOWN = 6


def render_class_page(
    nlp: Language, data: LabelledTexts, validation: Validation | None, source: str
) -> str:
    word_filter = next(
        (pipe for _, pipe in nlp.pipeline if isinstance(pipe, VarianceWordFilter)), None
    )
    confusions = _list_confusions(validation, data.labels) if validation else []
    marks = word_filter.class_words if word_filter else {}
    classes = [
        {"label": label, "size": size, "words": marks.get(label, [])[:WORDS_SHOWN], **measures}
        for label, size, measures in zip(
            data.labels, data.targets.sum(axis=0), _measure_classes(data, validation), strict=True
        )
    ]
    # The classes that are hardest to tell apart are those worth a look.
    confused = [label for pair, _ in confusions for label in pair]
    shown, plots = list(dict.fromkeys(confused + data.labels)), {}
    if word_filter:
        plots["projections"] = plot_projections(word_filter, data, shown)
        if word_filter.cfg["accuracies"]:
            plots["cuts"] = plot_cuts(word_filter)
    return render_page(
        "classes/page.html",
        source=source,
        size=len(data),
        validation=validation,
        classes=sorted(classes, key=lambda row: (not row["held_out"], row["f1"])),
        confusions=confusions,
        word_filter=word_filter and word_filter.cfg,
        legend=list(zip(shown, COLOURS, strict=False)),
        plots={name: to_data_url(figure) for name, figure in plots.items()},
    )


def _measure_classes(data: LabelledTexts, validation: Validation | None) -> list[dict[str, Any]]:
    if validation is None:
        return [{"f1": 0, "held_out": 0}] * len(data.labels)
    scores, targets = validation
    is_best = np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]
    chosen = scores >= 0.5 if data.is_multilabel else is_best
    measures = precision_recall_fscore_support(targets, chosen, zero_division=0)
    names = "precision", "recall", "f1", "held_out"
    return [dict(zip(names, row, strict=True)) for row in zip(*measures, strict=True)]


def _list_confusions(validation: Validation, labels: list[str]) -> list[tuple[list[str], int]]:
    """((true, predicted), count), the commonest first."""
    scores, targets = validation
    is_wrong = ~validation.hits & targets.any(axis=1)
    mistakes = np.stack([targets.argmax(axis=1), scores.argmax(axis=1)], axis=1)[is_wrong]
    pairs, counts = np.unique(mistakes, axis=0, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:CONFUSIONS_SHOWN]
    return [([labels[column] for column in pairs[at]], int(counts[at])) for at in order]
