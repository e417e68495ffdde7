"""alpha J1 + (1 - alpha) J2: the cross-entropies of the keyword head and of the phrase head."""

import numpy as np

from ..features.calibration import softmax
from ..features.span_labels import OPEN_BEFORE, weigh_valid_labels


def measure_joint_loss(
    logits: tuple[np.ndarray, np.ndarray],
    labels: np.ndarray,
    alpha: float,
    lengths: np.ndarray | None,
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each token's loss, and the gradient of each head's logits.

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
