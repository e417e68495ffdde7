"""Each text's scores from models that saw neither it nor its near copies."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from ...core.threads import map_in_threads
from ...tables.table import Table
from ...tables.weighted import normalize
from ..heads.base import make_batch
from ..heads.linear import LinearHead
from ..heads.solver import fit_svms

# From the rows to learn from and the rows to score, to the scores.
Judge = Callable[[np.ndarray, np.ndarray], np.ndarray]

# Wrong labels call for a lower cost than training uses.
COST = 0.5
BIAS_INPUT = 0.3
SHARPNESS = 20
# Each fold under way holds the features of all the rows, so memory would grow with the cores.
ROWS_AT_ONCE = 200_000
MAX_NEIGHBOURS, TEXTS_AT_ONCE = 20_000, 512


def judge_by_centres(vectors: np.ndarray, targets: np.ndarray) -> Judge:
    """The weakest model, but the one that wrong labels sway least."""

    def judge(training: np.ndarray, scored: np.ndarray) -> np.ndarray:
        return vectors[scored] @ normalize(csr_array(targets[training]).T @ vectors[training]).T

    return judge


def judge_by_neighbours(vectors: np.ndarray, targets: np.ndarray) -> Judge:
    """A soft maximum of the cosines with each class's texts. It spares a class's odd corners."""

    def judge(training: np.ndarray, scored: np.ndarray) -> np.ndarray:
        training = np.random.default_rng(0).permutation(training)[:MAX_NEIGHBOURS]
        others, members = vectors[training], csr_array(targets[training]).T
        blocks = np.array_split(scored, len(scored) // TEXTS_AT_ONCE + 1)
        sums = [members @ np.exp(SHARPNESS * (others @ vectors[block].T)) for block in blocks]
        return np.log1p(np.hstack(sums).T) / SHARPNESS

    return judge


def judge_by_vectors(vectors: np.ndarray, targets: np.ndarray) -> Judge:
    def judge(training: np.ndarray, scored: np.ndarray) -> np.ndarray:
        dense = np.pad(vectors[training], [(0, 0), (0, 1)], constant_values=BIAS_INPUT)
        no_terms = csr_array((len(dense), 1), dtype=np.float32)
        weights, _ = fit_svms(dense, no_terms, targets[training], COST)
        return vectors[scored] @ weights[:, :-1].T + BIAS_INPUT * weights[:, -1]

    return judge


def judge_by_wording(table: Table, texts: Sequence[str], targets: np.ndarray) -> Judge:
    """The classifier's own head, which also reads n-grams."""
    settings = {name: values[0] for name, values in LinearHead.choices.items()} | {"cost": COST}

    def judge(training: np.ndarray, scored: np.ndarray) -> np.ndarray:
        learned, asked = (
            make_batch(table, [texts[row] for row in rows], None, None)
            for rows in (training, scored)
        )
        return LinearHead.fit(learned, targets[training], settings).score(asked) + 1

    return judge


def hold_out(judges: Sequence[Judge], folds: np.ndarray, is_trusted: np.ndarray) -> np.ndarray:
    """(judges, texts, classes). Only the trusted rows of the other folds are learned from."""

    def score_fold(fold: int) -> np.ndarray:
        rows = np.flatnonzero(is_trusted & (folds != fold)), np.flatnonzero(folds == fold)
        return np.stack([judge(*rows) for judge in judges])

    numbers, step, parts = np.unique(folds).tolist(), max(1, ROWS_AT_ONCE // len(folds)), []
    for start in range(0, len(numbers), step):
        parts += map_in_threads(
            score_fold, numbers[start : start + step], "Predicting held-out labels"
        )
    return np.concatenate(parts, axis=1)[:, np.argsort(np.argsort(folds, kind="stable"))]
