import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC

from spacy_textsim.classes.heads import forms, kernel_svms, linear, solver
from spacy_textsim.classes.heads.base import make_batch
from spacy_textsim.classes.heads.kernel_svms import COST, SHARPNESS, KernelSvms
from spacy_textsim.classes.heads.rbf import RbfHead
from spacy_textsim.classes.heads.views import take_views
from spacy_textsim.classes.labels import read_classes
from spacy_textsim.tables.weighted import normalize, sum_rows


@pytest.fixture(scope="module")
def data(tickets, ticket_labels):
    return read_classes(tickets, ticket_labels)


def test_the_solver_reaches_the_least_squared_hinge_loss(monkeypatch):
    monkeypatch.setattr(solver, "TOLERANCE", 1e-6)
    monkeypatch.setattr(solver, "MAX_PASSES", 2000)
    monkeypatch.setattr(solver, "CLASSES_AT_ONCE", 2)
    rng = np.random.default_rng(0)
    inputs, classes = rng.normal(size=(90, 8)).astype(np.float32) / 3, rng.integers(3, size=90)
    targets = np.eye(3, dtype=bool)[classes]
    dense, sparse = solver.fit_svms(inputs[:, :5].copy(), csr_array(inputs[:, 5:]), targets, 2.0)
    weights, signs = np.hstack([dense, sparse.T]), np.where(targets, 1, -1)
    losses = np.maximum(0, 1 - signs * (inputs @ weights.T - 1))
    gradient = weights - 2 * 2.0 * (signs * losses).T @ inputs
    assert np.abs(weights).max() > 0.1
    assert np.abs(gradient).max() < 0.01


def test_the_kernel_svms_solve_their_dual_problem(monkeypatch):
    monkeypatch.setattr(kernel_svms, "TOLERANCE", 0.0)
    rng, classes = np.random.default_rng(0), np.arange(90) % 3
    vectors = (rng.normal(size=(90, 16)) + 2 * np.eye(3, 16)[classes] + 5).astype(np.float32)
    training, targets = vectors[:60], np.eye(3, dtype=bool)[classes[:60]]
    scores = KernelSvms.fit(training, targets).score(vectors[60:], np.ones((30, 3), bool))
    units = normalize(vectors - training.mean(axis=0))
    likeness = rbf_kernel(units, units[:60], gamma=SHARPNESS / 2)
    for own, signs in zip(scores.T, np.where(targets, 1, -1).T, strict=True):
        root = np.linalg.cholesky(likeness[:60] * np.outer(signs, signs) + np.eye(60) / (2 * COST))
        duals = nnls(root.T, np.linalg.solve(root, 1 + signs))[0]
        assert own == pytest.approx(likeness[60:] @ (signs * duals) - 1, abs=0.02)


def test_texts_of_one_form_have_one_outline_and_their_own_subjects(table):
    texts = ["Who is Ada Lovelace?", "", "Who is Euler?", "Who is the painter?", "Who is NASA?"]
    batch = make_batch(table, texts, None, None)
    subjects, outlines = forms.read_forms(batch, forms.find_small_rows(batch.lookup))
    keys = [tuple(own) for own in np.split(outlines.keys, outlines.bounds[1:-1])]
    assert [keys.index(own) for own in keys] == [0, 1, 0, 3, 4]
    assert subjects[3] == pytest.approx(table.encode(["painter"])[0], abs=1e-5)


def test_a_head_that_reads_forms_scores_a_text_alike_in_any_batch(table, data):
    settings = {name: values[0] for name, values in linear.LinearHead.choices.items()}
    batch = make_batch(table, data.texts, None, None)
    head = linear.LinearHead.fit(batch, data.targets, settings | {"form": 1})
    # The library splits a text whose marks combine, and its words then come last.
    texts = ["Where is Zoe\u0308's café?", "", "?", "退款", "\u200b", *data.texts[:20]]
    alone = np.vstack([head.score(make_batch(table, [text], None, None)) for text in texts])
    assert np.array_equal(head.score(make_batch(table, texts, None, None)), alone)


@pytest.mark.parametrize("form", [0, 1])
def test_the_linear_head_agrees_with_liblinear_on_its_own_inputs(table, data, form, monkeypatch):
    seen = {}

    def spy(dense, sparse, targets, cost):
        seen["inputs"] = np.hstack([dense, sparse.toarray()])
        weights = solver.fit_svms(dense, sparse, targets, cost)
        seen["scores"] = dense @ weights[0].T + sparse @ weights[1] - 1
        return weights

    monkeypatch.setattr(linear, "fit_svms", spy)
    batch = make_batch(table, data.texts, None, None)
    settings = {"form": form, "terms": 2.0, "opening": 0.5, "extremes": 0.7, "cost": 1.0}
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
