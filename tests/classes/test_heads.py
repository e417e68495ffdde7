import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC, LinearSVC

from spacy_textsim.classes.heads import linear, solver
from spacy_textsim.classes.heads.base import make_batch
from spacy_textsim.classes.heads.rbf import RbfHead
from spacy_textsim.classes.heads.views import take_views
from spacy_textsim.classes.labels import read_classes
from spacy_textsim.tables.weighted import sum_rows


@pytest.fixture(scope="module")
def data(tickets, ticket_labels):
    return read_classes(tickets, ticket_labels)


def test_the_solver_reaches_the_least_squared_hinge_loss(monkeypatch):
    monkeypatch.setattr(solver, "TOLERANCE", 1e-6)
    monkeypatch.setattr(solver, "MAX_PASSES", 2000)
    rng = np.random.default_rng(0)
    inputs, classes = rng.normal(size=(90, 8)).astype(np.float32) / 3, rng.integers(3, size=90)
    targets = np.eye(3, dtype=bool)[classes]
    dense, sparse = solver.fit_svms(inputs[:, :5].copy(), csr_array(inputs[:, 5:]), targets, 2.0)
    weights, signs = np.hstack([dense, sparse.T]), np.where(targets, 1, -1)
    losses = np.maximum(0, 1 - signs * (inputs @ weights.T - 1))
    gradient = weights - 2 * 2.0 * (signs * losses).T @ inputs
    assert np.abs(weights).max() > 0.1
    assert np.abs(gradient).max() < 0.01


def test_the_linear_head_agrees_with_liblinear_on_its_own_inputs(table, data, monkeypatch):
    seen = {}

    def spy(dense, sparse, targets, cost):
        seen["inputs"] = np.hstack([dense, sparse.toarray()])
        weights = solver.fit_svms(dense, sparse, targets, cost)
        seen["scores"] = dense @ weights[0].T + sparse @ weights[1] - 1
        return weights

    monkeypatch.setattr(linear, "fit_svms", spy)
    batch = make_batch(table, data.texts, None, None)
    settings = {"terms": 2.0, "opening": 0.5, "extremes": 0.7, "cost": 1.0}
    scores = linear.LinearHead.fit(batch, data.targets, settings).score(batch)
    assert scores == pytest.approx(seen["scores"], abs=0.02), "folding changed the scores"
    reference = LinearSVC(intercept_scaling=3).fit(seen["inputs"], data.targets.argmax(axis=1))
    assert np.abs(scores - reference.decision_function(seen["inputs"])).mean() < 0.05


def test_the_first_view_is_the_texts_vector(table, tickets):
    batch = make_batch(table, [*tickets, ""], None, None)
    views = take_views(batch.lookup, batch.word_weights)
    vectors = sum_rows(views.ranges, batch.lookup.words.ids, views.whole, table.rows)
    assert vectors == pytest.approx(table.encode([*tickets, ""]), abs=1e-5)


def test_the_rbf_head_is_scikit_learns_svm(table, tickets, ticket_labels):
    is_refund, batch = np.array(ticket_labels) == "refund", make_batch(table, tickets, None, None)
    head = RbfHead.fit(batch, np.stack([is_refund, ~is_refund], axis=1), {"cost": 3, "gamma": 5})
    vectors = table.encode(tickets)
    expected = SVC(C=3, gamma=5).fit(vectors, is_refund).decision_function(vectors)
    assert head.score(batch) == pytest.approx(np.stack([expected, -expected], axis=1), abs=0.01)
