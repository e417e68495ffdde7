import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from spacy_textsim.core.calibration import fit_logistic


def test_a_pull_towards_zeros_is_scikit_learns_penalty():
    random = np.random.default_rng(0)
    evidence = random.normal(size=(60, 3))
    targets = evidence @ [2, -1, 0] > random.logistic(size=60)
    reference = LogisticRegression(C=1 / 5, fit_intercept=False, tol=1e-8).fit(evidence, targets)
    weights = fit_logistic(evidence, targets, usual=[0, 0, 0], pull=5)
    assert weights == pytest.approx(reference.coef_[0], abs=1e-4)


def test_without_rows_the_usual_weights_stay():
    assert fit_logistic(np.zeros((0, 2)), np.zeros(0), usual=[1, 3], pull=5) == [1, 3]
