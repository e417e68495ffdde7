import numpy as np
import pytest
from sklearn.svm import SVC

from spacy_textsim.nn.svm import ROWS_PER_BLOCK, svm

RANDOM = np.random.default_rng(0)
INPUTS = RANDOM.normal(size=(80, 5)).astype(np.float32)
UNSEEN = RANDOM.normal(size=(ROWS_PER_BLOCK + 9, 5)).astype(np.float32)
TARGETS = (INPUTS[:, :2] * INPUTS[:, 2:4] > 0).astype(np.float32)


def test_it_gives_the_decision_function_of_scikit_learn():
    targets = TARGETS.copy()
    targets[:30, 1] = np.nan
    decisions = svm(cost=2.0).initialize(X=INPUTS, Y=targets).predict(UNSEEN)
    first = SVC(C=2.0).fit(INPUTS, TARGETS[:, 0])
    second = SVC(C=2.0, gamma=1 / (5 * float(INPUTS.var()))).fit(INPUTS[30:], TARGETS[30:, 1])
    assert decisions[:, 0] == pytest.approx(first.decision_function(UNSEEN), abs=1e-4)
    assert decisions[:, 1] == pytest.approx(second.decision_function(UNSEEN), abs=1e-4)


@pytest.mark.parametrize("value", [np.nan, 1.0])
def test_a_column_without_both_classes_gives_zero(value):
    targets = TARGETS.copy()
    targets[:, 1] = value
    decisions = svm(cost=1.0).initialize(X=INPUTS, Y=targets).predict(UNSEEN)
    expected = SVC().fit(INPUTS, TARGETS[:, 0]).decision_function(UNSEEN)
    assert decisions[:, 0] == pytest.approx(expected, abs=1e-4)
    assert not decisions[:, 1].any()
