"""The tagger's loss, and its scores by phrase and by token."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.scorer import PRFScore
from spacy.tokens import Span
from spacy.training import Example

from ...core.calibration import softmax
from .span_labels import OPEN_BEFORE, weigh_valid_labels


def measure_joint_loss(
    logits: tuple[np.ndarray, np.ndarray],
    labels: np.ndarray,
    alpha: float,
    lengths: np.ndarray | None,
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each token's loss, and the gradient of each head's logits.

    The loss is alpha J1 + (1 - alpha) J2: the cross-entropies of the keyword and the phrase head.
    Given the texts' lengths, J2's softmax runs over each text's valid sequences of labels.
    """
    rows, losses, gradients = np.arange(len(labels)), np.zeros(len(labels)), []
    keywords = softmax(logits[0])
    phrases = softmax(logits[1]) if lengths is None else weigh_valid_labels(logits[1], lengths)
    if lengths is not None:  # Only the labels that could follow the right one before compete.
        rivals = OPEN_BEFORE[labels, None] == OPEN_BEFORE
        losses += (1 - alpha) * np.log((phrases * rivals).sum(axis=1) + 1e-30)
    for chances, right, weight in (
        (keywords, np.sign(labels), alpha),
        (phrases, labels, 1 - alpha),
    ):
        losses -= weight * np.log(chances[rows, right] + 1e-30)
        chances[rows, right] -= 1
        gradients.append(weight * chances)
    return losses, gradients


def list_gold(example: Example, key: str) -> list[tuple[int, int]]:
    """The reference's spans in the predicted Doc's tokens, widened where those differ."""
    doc, spans = example.predicted, example.reference.spans.get(key, ())
    if not spans or not len(doc):
        return []
    if doc[-1].idx == example.reference[-1].idx:
        found = [doc.char_span(s.start_char, s.end_char, alignment_mode="expand") for s in spans]
    else:
        found = list(example.get_aligned_spans_y2x(spans, allow_overlap=True))
    return [(span.start, span.end) for span in found if span]


def name_phrases(spans: Iterable[Span]) -> set[str]:
    return {span.text.lower() for span in spans}


def score_spans(examples: Iterable[Example], key: str) -> dict[str, Any]:
    """A phrase counts once a text, wherever it stands, and only with exactly the gold bounds."""
    counts = PRFScore()
    for example in examples:
        given = name_phrases(example.predicted.spans.get(key, ()))
        counts.score_set(given, name_phrases(example.reference.spans[key]))
    return {f"keyphrase_{name}": value for name, value in counts.to_dict().items()}


def score_head(head: str, guesses: np.ndarray, labels: np.ndarray) -> dict[str, Any]:
    """Token by token. Precision and recall leave out label 0."""
    hits = int(np.sum((guesses == labels) & (labels > 0)))
    given, wanted = np.count_nonzero(guesses), np.count_nonzero(labels)
    scores = PRFScore(tp=hits, fp=int(given - hits), fn=int(wanted - hits)).to_dict()
    scores["accuracy"] = float(np.mean(guesses == labels))
    return {f"{head}_{name}": value for name, value in scores.items()}
