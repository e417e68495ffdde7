from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from thinc.api import Model
from thinc.types import Floats2d

from ..core.errors import TextsimError

InT: TypeAlias = Floats2d
OutT: TypeAlias = Floats2d

# Bounds the kernel matrix, which has a column for each support vector.
ROWS_PER_BLOCK = 512
# Fitting holds the whole kernel matrix: 5 GB at this size.
MAX_ROWS = 25_000


def svm(*, cost: float) -> Model[InT, OutT]:
    """sum_i a_i exp(-gamma |x - s_i|^2) + b for each column of Y: (n, nI) -> (n, nO).

    It is fitted once, on the sample that initialises it, and has no gradient. Targets count as
    positive from 0.5 and NaN is skipped. A column without both classes gives 0.
    """
    return Model("svm", forward, init=init, dims={"nO": None}, attrs={"cost": cost, "state": {}})


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    decisions = decide(model.attrs["state"], model.ops.to_numpy(X))
    return model.ops.asarray2f(decisions), lambda dY: 0 * X


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    if X is None or Y is None:
        return
    inputs, targets = model.ops.to_numpy(X), model.ops.to_numpy(Y)
    gamma = 1 / (inputs.shape[1] * (float(inputs.var()) or 1))  # scikit-learn's "scale"
    model.attrs["state"] = fit_rbf_svms(inputs, targets, model.attrs["cost"], gamma)
    model.set_dim("nO", targets.shape[1], force=True)


def decide(state: dict[str, Any], inputs: np.ndarray) -> np.ndarray:
    vectors = state["vectors"].astype(float)
    decisions = np.empty((len(inputs), len(state["intercepts"])))
    for start in range(0, len(inputs), ROWS_PER_BLOCK):
        block = inputs[start : start + ROWS_PER_BLOCK].astype(float)
        similarities = _apply_kernel(block, vectors, state["gamma"])
        decisions[start : start + len(block)] = similarities @ state["duals"]
    return decisions + state["intercepts"]


def fit_rbf_svms(
    inputs: np.ndarray, targets: np.ndarray, cost: float, gamma: float
) -> dict[str, Any]:
    """The columns share one kernel matrix, which BLAS works out far faster than libsvm does."""
    from sklearn import config_context
    from sklearn.svm import SVC

    if len(inputs) > MAX_ROWS:
        raise TextsimError(f"An RBF SVM takes up to {MAX_ROWS:,} rows, not {len(inputs):,}.")
    similarities = np.empty((len(inputs), len(inputs)))
    for start in range(0, len(inputs), ROWS_PER_BLOCK):
        block = slice(start, start + ROWS_PER_BLOCK)
        similarities[block] = _apply_kernel(inputs[block], inputs, gamma)
    duals, intercepts = np.zeros(targets.shape), np.zeros(targets.shape[1])
    for column, values in enumerate(targets.T):
        rows = np.flatnonzero(~np.isnan(values))
        is_positive = values[rows] >= 0.5
        if column and np.array_equal(values, 1 - targets[:, 0]):
            duals[:, column], intercepts[column] = -duals[:, 0], -intercepts[0]
        elif is_positive.any() and not is_positive.all():
            part = similarities if len(rows) == len(inputs) else similarities[np.ix_(rows, rows)]
            with config_context(assume_finite=True):
                fitted = SVC(C=cost, kernel="precomputed").fit(part, is_positive)
            duals[rows[fitted.support_], column] = fitted.dual_coef_[0]
            intercepts[column] = fitted.intercept_[0]
    used = duals.any(axis=1)
    return {"vectors": inputs[used], "duals": duals[used], "intercepts": intercepts, "gamma": gamma}


def _apply_kernel(rows: np.ndarray, columns: np.ndarray, gamma: float) -> np.ndarray:
    exponents = (2 * gamma * rows) @ columns.T
    exponents -= gamma * np.square(rows).sum(axis=1)[:, None]
    exponents -= gamma * np.einsum("ij,ij->i", columns, columns)
    return np.exp(exponents, out=exponents)
