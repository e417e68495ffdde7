"""How a classifier does on held-out texts, and what the filter did, as one HTML page."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import precision_recall_fscore_support
from spacy.language import Language

from ..core.pages import render_page, to_data_url
from .filter.variance_word_filter import VarianceWordFilter
from .labels import LabelledTexts
from .plots import COLOURS, plot_cuts, plot_projections
from .validation import HeldOut, Validation

CONFUSIONS_SHOWN = 15
MISTAKES_SHOWN = 20  # of each confusion
WORDS_SHOWN = 6


class Confusion(NamedTuple):
    true: str
    predicted: str
    size: int
    mistakes: list[tuple[int, str, float]]  # (row from 1, text, confidence), the surest first


def render_class_page(
    nlp: Language, data: LabelledTexts, held_out: HeldOut | None, **values: Any
) -> str:
    validation = held_out.probabilities if held_out else None
    word_filter = next(
        (pipe for _, pipe in nlp.pipeline if isinstance(pipe, VarianceWordFilter)), None
    )
    confusions = _list_confusions(held_out, data.labels) if held_out else []
    marks = word_filter.class_words if word_filter else {}
    classes = [
        {"label": label, "size": size, "words": marks.get(label, [])[:WORDS_SHOWN], **measures}
        for label, size, measures in zip(
            data.labels, data.targets.sum(axis=0), _measure_classes(data, validation), strict=True
        )
    ]
    # The classes that are hardest to tell apart are those worth a look.
    confused = [label for one in confusions for label in (one.true, one.predicted)]
    shown, plots = list(dict.fromkeys(confused + data.labels)), {}
    if word_filter:
        plots["projections"] = plot_projections(word_filter, data, shown)
        if word_filter.cfg["accuracies"]:
            plots["cuts"] = plot_cuts(word_filter)
    return render_page(
        "classes/page.html",
        **values,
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


def _list_confusions(held_out: HeldOut, labels: list[str]) -> list[Confusion]:
    """The commonest first."""
    texts, rows, validation = held_out
    confidences = validation.scores.max(axis=1)
    wrong = np.flatnonzero(~validation.hits & validation.targets.any(axis=1))
    by_pair: dict[tuple[str, str], list[tuple[int, str, float]]] = {}
    for at in wrong[np.argsort(-confidences[wrong], kind="stable")].tolist():
        pair = labels[validation.targets[at].argmax()], labels[validation.scores[at].argmax()]
        by_pair.setdefault(pair, []).append((rows[at] + 1, texts[at], confidences[at]))
    commonest = sorted(by_pair.items(), key=lambda entry: -len(entry[1]))[:CONFUSIONS_SHOWN]
    return [Confusion(*pair, len(found), found[:MISTAKES_SHOWN]) for pair, found in commonest]
