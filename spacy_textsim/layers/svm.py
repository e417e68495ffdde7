from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from thinc.api import Model
from thinc.types import Floats2d

InT: TypeAlias = Floats2d
OutT: TypeAlias = Floats2d

# Bounds the kernel matrix, which has a column for each support vector.
ROWS_PER_BLOCK = 512


def svm(*, cost: float) -> Model[InT, OutT]:
    """sum_i a_i exp(-gamma |x - s_i|^2) + b for each column of Y: (n, nI) -> (n, nO).

    It is fitted once, on the sample that initialises it, and has no gradient. Targets count as
    positive from 0.5 and NaN is skipped. A column without both classes gives 0.
    """
    return Model("svm", forward, init=init, dims={"nO": None}, attrs={"cost": cost, "state": {}})


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    state = model.attrs["state"]
    vectors, inputs = state["vectors"].astype(float), model.ops.to_numpy(X).astype(float)
    squares = np.square(vectors).sum(axis=1)
    decisions = np.empty((len(inputs), model.get_dim("nO")))
    for start in range(0, len(inputs), ROWS_PER_BLOCK):
        block = inputs[start : start + ROWS_PER_BLOCK]
        distances = np.square(block).sum(axis=1)[:, None] + squares - 2 * block @ vectors.T
        decisions[start : start + len(block)] = np.exp(-state["gamma"] * distances) @ state["duals"]
    return model.ops.asarray2f(decisions + state["intercepts"]), lambda dY: 0 * X


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    from sklearn.svm import SVC

    if X is None or Y is None:
        return
    inputs, targets = model.ops.to_numpy(X), model.ops.to_numpy(Y)
    # scikit-learn's "scale", worked out here so that the columns share one kernel.
    gamma = 1 / (inputs.shape[1] * (float(inputs.var()) or 1))
    duals, intercepts = np.zeros(targets.shape), np.zeros(targets.shape[1])
    for column, values in enumerate(targets.T):
        rows = np.flatnonzero(~np.isnan(values))
        is_positive = values[rows] >= 0.5
        if is_positive.any() and not is_positive.all():
            fitted = SVC(C=model.attrs["cost"], gamma=gamma).fit(inputs[rows], is_positive)
            duals[rows[fitted.support_], column] = fitted.dual_coef_[0]
            intercepts[column] = fitted.intercept_[0]
    used = duals.any(axis=1)
    state = {"vectors": inputs[used], "duals": duals[used], "intercepts": intercepts}
    model.attrs["state"] = {**state, "gamma": gamma}
    model.set_dim("nO", targets.shape[1], force=True)
