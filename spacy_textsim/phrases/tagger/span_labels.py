"""From Not/Single/Begin/Middle/End labels to the probabilities of whole spans."""

from collections.abc import Iterable

import numpy as np

from ...core.compiled import kernel

NOT, SINGLE, BEGIN, MIDDLE, END = range(5)

# Whether a phrase is open before, and after, a token with each label.
OPEN_BEFORE, OPEN_AFTER = np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 0])


def label_tokens(spans: Iterable[tuple[int, int]], count: int) -> np.ndarray:
    """Of spans that overlap, the longest is labelled."""
    labels = np.zeros(count, np.int64)
    for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span[0])):
        if not labels[start:end].any():
            labels[start:end] = MIDDLE
            labels[start], labels[end - 1] = (BEGIN, END) if end - start > 1 else (SINGLE, SINGLE)
    return labels


@kernel
def weigh_valid_labels(logits: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each label's probability, given that the labels form whole spans (forward-backward)."""
    weights, ahead = np.empty((len(logits), 5)), np.zeros((len(logits), 2))
    stop = 0
    for length in lengths:
        start, stop = stop, stop + length
        closed, opened = 1.0, 0.0
        for at in range(start, stop):
            w, top = weights[at], logits[at].max()
            for label in range(5):
                w[label] = np.exp(np.float64(logits[at, label] - top)) + 1e-30
            ahead[at, 0], ahead[at, 1] = closed, opened
            inside = closed * w[BEGIN] + opened * w[MIDDLE]
            outside = closed * (w[NOT] + w[SINGLE]) + opened * w[END]
            closed, opened = outside / (inside + outside), inside / (inside + outside)
        closed, opened = 1.0, 0.0
        for at in range(stop - 1, start - 1, -1):
            w = weights[at]
            for label in range(5):
                w[label] *= opened if OPEN_AFTER[label] else closed
            outside, inside = w[NOT] + w[SINGLE] + w[BEGIN], w[MIDDLE] + w[END]
            total = ahead[at, 0] * outside + ahead[at, 1] * inside
            for label in range(5):
                w[label] *= ahead[at, OPEN_BEFORE[label]] / total
            closed, opened = outside / (inside + outside), inside / (inside + outside)
    return weights


@kernel
def list_likely_spans(weights: np.ndarray, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """The (start, end) and the probability of each span above the floor."""
    bounds, chances = [], []
    for start in range(len(weights)):
        end, ending, going_on = start + 1, weights[start, SINGLE], weights[start, BEGIN]
        while True:
            if ending > floor:
                bounds.append(start)
                bounds.append(end)
                chances.append(ending)
            if not going_on > floor:
                break
            share = going_on / (weights[end, MIDDLE] + weights[end, END])
            end, ending, going_on = end + 1, share * weights[end, END], share * weights[end, MIDDLE]
    return np.array(bounds).reshape(-1, 2), np.array(chances)
