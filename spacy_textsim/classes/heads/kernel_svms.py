"""An SVM for each class, with a Gaussian kernel on an encoder's vectors.

All classes share one matrix of kernel values, which makes this many times faster than libsvm. The
method is that of solver.py. A text is scored only for the classes that may still win.
"""

from functools import partial
from typing import NamedTuple, Self

import numpy as np

from ...core.compiled import helper, kernel
from ...core.threads import map_in_threads
from ...tables.table import quantize_rows
from ...tables.weighted import normalize
from .solver import MAX_PASSES, TOLERANCE

COST = 4.0
# The kernel is exp(sharpness (cosine - 1)), for vectors from which their mean is taken. Beyond so
# many texts, it gets sharper with the fourth root of their number.
SHARPNESS, USUAL_TEXTS = 2.0, 1200
# A smaller step is not worth a pass over the matrix's row.
_MIN_STEP = 0.005
# A text's vector is rounded to integers of this length, whose products take half the time.
_UNIT = np.float32(32767)


class KernelSvms(NamedTuple):
    centre: np.ndarray
    sharpness: np.ndarray  # (1,)
    supports: np.ndarray  # int8 (support vectors, width)
    scales: np.ndarray
    bounds: np.ndarray  # (classes + 1,): where each class starts in the next two
    members: np.ndarray
    duals: np.ndarray

    @classmethod
    def fit(cls, vectors: np.ndarray, targets: np.ndarray) -> Self:
        centre = vectors.mean(axis=0)
        units = normalize(vectors - centre)
        sharpness = np.full(1, SHARPNESS * max(1, len(units) / USUAL_TEXTS) ** 0.25, np.float32)
        likeness = units @ units.T
        likeness -= 1
        likeness *= sharpness
        np.exp(likeness, out=likeness)
        order = np.random.default_rng(0).permutation(len(units))
        by_class = np.ascontiguousarray(targets.T)
        duals = np.array(
            map_in_threads(partial(_solve, likeness, order, TOLERANCE), list(by_class))
        )
        is_support = duals.any(axis=0)
        duals = duals[:, is_support]
        classes, members = duals.nonzero()
        bounds = classes.searchsorted(np.arange(len(duals) + 1))
        supports = quantize_rows(units[is_support])
        return cls(
            centre, sharpness, *supports, bounds, members.astype(np.int32), duals[classes, members]
        )

    def score(self, vectors: np.ndarray, is_wanted: np.ndarray) -> np.ndarray:
        """As (texts, classes). Only the wanted scores mean anything."""
        units = np.rint(_UNIT * normalize(vectors - self.centre)).astype(np.int16)
        return _score(units, is_wanted, *self[1:])


@kernel
def _solve(
    likeness: np.ndarray, order: np.ndarray, tolerance: float, is_member: np.ndarray
) -> np.ndarray:
    """One class's duals, each with the sign of its text."""
    duals, slack = np.zeros(len(order), np.float32), 0.5 / COST
    scores = np.full(len(order), -1, np.float32)
    for _ in range(MAX_PASSES):
        moved = total = 0.0
        for text in order:
            sign = 1 if is_member[text] else -1
            dual = float(sign * duals[text])
            step = max(-dual, float(1 - sign * scores[text] - slack * dual) / (1 + slack))
            if step > _MIN_STEP or step < 0:
                change, moved = np.float32(sign * step), moved + abs(step)
                duals[text] += change
                for other in range(len(order)):
                    scores[other] += change * likeness[text, other]
            total += abs(float(duals[text]))
        if moved <= tolerance * total:
            break
    return duals


@kernel
def _score(
    units: np.ndarray,
    is_wanted: np.ndarray,
    sharpness: np.ndarray,
    supports: np.ndarray,
    scales: np.ndarray,
    bounds: np.ndarray,
    members: np.ndarray,
    duals: np.ndarray,
) -> np.ndarray:
    scores = np.empty((len(units), is_wanted.shape[1]), np.float32)
    likeness, needed = np.empty(len(scales), np.float32), np.empty(len(scales), np.uint32)
    for text in range(len(units)):
        count = _list_needed(is_wanted[text], bounds, members, needed)
        # Apart from the exponentials, several products can be under way at once.
        for support in needed[:count]:
            product = np.int32(0)
            for column in range(units.shape[1]):
                product = np.int32(product + units[text, column] * supports[support, column])
            likeness[support] = np.float32(product) * scales[support] / _UNIT
        for support in needed[:count]:
            likeness[support] = np.exp(sharpness[0] * (likeness[support] - np.float32(1)))
        for label in range(is_wanted.shape[1]):
            score = np.float32(-1)
            if is_wanted[text, label]:
                for entry in range(bounds[label], bounds[label + 1]):
                    score += duals[entry] * likeness[np.uint32(members[entry])]
            scores[text, label] = score
    return scores


@helper
def _list_needed(
    is_wanted: np.ndarray, bounds: np.ndarray, members: np.ndarray, needed: np.ndarray
) -> int:
    """Write the wanted classes' support vectors, each once and in order. Returns how many."""
    for support in range(len(needed)):
        needed[support] = 0
    for label in range(len(is_wanted)):
        if is_wanted[label]:
            for entry in range(bounds[label], bounds[label + 1]):
                needed[np.uint32(members[entry])] = 1
    count = 0
    for support in range(len(needed)):
        is_needed, needed[count] = needed[support] > 0, support
        count += is_needed
    return count
