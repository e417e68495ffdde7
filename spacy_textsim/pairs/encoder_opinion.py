"""A second opinion on a trained scorer's logits: the cosine of an encoder's two vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.calibration import fit_logistic
from ..core.progress import track
from ..vectors.job_encoder import JobEncoder
from ..vectors.remembering import Remembering

# The embedded encoder reads the pairs whose logit is nearer to 0: from 5% to 95%.
DOUBT = 3.0
# It is kept only if it lowers the held-out pairs' summed cross-entropy by more than this.
MIN_GAIN = 2.0
PAIRS_AT_ONCE = 4096

_NO_CHANGE = [1.0, 0.0, 0.0]  # the weights of the logit, the cosine and a constant

Sides = tuple[Sequence[str], Sequence[str]]


def fit_opinion(
    encoder: JobEncoder, logits: np.ndarray, sides: Sides, targets: np.ndarray
) -> dict[str, Any] | None:
    """From held-out pairs. `logits` are calibrated, and have a column for each of `targets`."""
    rows, cosines = _measure_cosines(encoder, logits, sides)
    if not len(rows):
        return None
    centre, spread = float(cosines.mean()), max(float(cosines.std()), 0.01)
    lines, gain = [_NO_CHANGE, _NO_CHANGE], 0.0
    for column, own in enumerate(targets[rows].T):
        evidence = np.c_[logits[rows, column], (cosines - centre) / spread, np.ones(len(rows))]
        slope, weight, offset = line = fit_logistic(evidence, own, _NO_CHANGE, pull=1)
        gain += _measure_loss(evidence[:, 0], own) - _measure_loss(evidence @ line, own)
        lines[column] = [slope, weight / spread, offset - weight * centre / spread]
    is_kept = encoder.is_named or gain > MIN_GAIN
    return {"fingerprint": encoder.fingerprint, "lines": lines} if is_kept else None


def revise_logits(
    opinion: dict[str, Any], encoder: JobEncoder, logits: np.ndarray, sides: Sides
) -> None:
    rows, cosines = _measure_cosines(encoder, logits, sides)
    slopes, weights, offsets = np.transpose(opinion["lines"])
    logits[rows] = logits[rows] * slopes + cosines[:, None] * weights + offsets


def _measure_cosines(
    encoder: JobEncoder, logits: np.ndarray, sides: Sides
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that the encoder reads, and their cosines."""
    rows = np.flatnonzero(encoder.is_named | (np.abs(logits[:, 0]) < DOUBT))
    cosines, encode = np.empty(len(rows)), Remembering(encoder.encode)
    for start in track(range(0, len(rows), PAIRS_AT_ONCE), "Reading pairs in context"):
        batch = slice(start, start + PAIRS_AT_ONCE)
        vectors = encode([side[row] for side in sides for row in rows[batch].tolist()])
        cosines[batch] = np.einsum("ij,ij->i", *np.split(vectors, 2))
    return rows, cosines


def _measure_loss(logits: np.ndarray, targets: np.ndarray) -> float:
    return float(np.sum(np.logaddexp(0, logits) - targets * logits))
