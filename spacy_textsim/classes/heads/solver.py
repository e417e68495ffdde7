"""A linear SVM for each class, many fitted in the same passes over the texts.

This is liblinear's method for the squared hinge (Hsieh et al., 2008): coordinate descent in the
dual. Reading a text once for many classes makes it many times faster than one class at a time.
"""

import numpy as np

from ...core.compiled import kernel
from ...core.threads import map_in_threads
from ...tables.pooling import add_scaled_rows

MAX_PASSES = 40
# The passes end when they move the duals by less than this share of their sum.
TOLERANCE = 0.05
# The weights of so many classes stay in the processor's cache.
CLASSES_AT_ONCE = 64


def fit_svms(
    dense: np.ndarray, sparse: np.ndarray, targets: np.ndarray, cost: float
) -> tuple[np.ndarray, np.ndarray]:
    """Weights as (classes, dense columns) and (sparse columns, classes). `sparse` is CSR."""
    entries = sparse.indptr, sparse.indices, sparse.data  # type: ignore[attr-defined]

    def fit_group(own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        own = np.ascontiguousarray(own)
        dense_weights = np.zeros((own.shape[1], dense.shape[1]), np.float32)
        sparse_weights = np.zeros((sparse.shape[1], own.shape[1]), np.float32)
        duals, random = np.zeros(own.shape, np.float32), np.random.default_rng(0)
        for _ in range(MAX_PASSES):
            order = random.permutation(len(dense))
            moved = _pass(order, dense, *entries, own, cost, duals, dense_weights, sparse_weights)
            if moved <= TOLERANCE * duals.sum():
                break
        return dense_weights, sparse_weights

    groups = np.array_split(targets, -(-targets.shape[1] // CLASSES_AT_ONCE), axis=1)
    dense_parts, sparse_parts = zip(*map_in_threads(fit_group, groups), strict=True)
    return np.vstack(dense_parts), np.hstack(sparse_parts)


@kernel
def _pass(
    order: np.ndarray,
    dense: np.ndarray,
    bounds: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    targets: np.ndarray,
    cost: float,
    duals: np.ndarray,
    dense_weights: np.ndarray,
    sparse_weights: np.ndarray,
) -> float:
    scores, slack, moved = np.empty((1, targets.shape[1]), np.float32), 0.5 / cost, 0.0
    for text in order:
        start, stop, inputs = bounds[text], bounds[text + 1], dense[text]
        curvature = slack + np.square(inputs).sum() + np.square(values[start:stop]).sum()
        # Scores start at -1, since most texts are outside any one class.
        scores[:] = -1
        add_scaled_rows(columns, values, start, stop, sparse_weights, scores, 0)
        for label in range(targets.shape[1]):
            score, sign = scores[0, label], 1 if targets[text, label] else -1
            for column in range(len(inputs)):
                score += dense_weights[label, column] * inputs[column]
            dual = duals[text, label]
            step = max(-dual, (1 - sign * score - slack * dual) / curvature)
            if step:
                duals[text, label], moved = dual + step, moved + abs(step)
                change = np.float32(sign * step)
                for column in range(len(inputs)):
                    dense_weights[label, column] += change * inputs[column]
                for entry in range(start, stop):
                    sparse_weights[columns[entry], label] += change * values[entry]
    return moved
