import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import log_softmax
from scipy.stats import spearmanr

from spacy_textsim import TextsimError
from spacy_textsim.pairs.training.labelled_pairs import LabelledPairs
from spacy_textsim.pairs.training.table import TuningSettings, measure_table, tune_table
from spacy_textsim.tables.weighted import normalize
from spacy_textsim.vectors.distillation import losses, teacher
from spacy_textsim.vectors.distillation.row_learner import RowLearner
from spacy_textsim.vectors.distillation.row_repairs import smooth_inflected
from spacy_textsim.vectors.distillation.table import distill_table
from tests.gradients import differentiate

RNG = np.random.default_rng(0)
TARGETS, SCORES = RNG.normal(0, 0.4, (6, 3)), RNG.random(3)


def cross_entropy(units):
    def log_shares(vectors):
        others = (vectors @ vectors.T)[~np.eye(6, dtype=bool)].reshape(6, 5)
        return log_softmax(others / losses.SIMILARITY_TEMPERATURE, axis=1)

    return -np.sum(np.exp(log_shares(TARGETS)) * log_shares(units))


@pytest.mark.parametrize(
    "gradient, goals, loss",
    [
        (losses.match_vectors, TARGETS, lambda units: -np.sum(units * TARGETS)),
        (losses.match_similarities, TARGETS, cross_entropy),
        (
            losses.correlate_pairs,
            SCORES,
            lambda units: -np.corrcoef(np.sum(units[:3] * units[3:], axis=1), SCORES)[0, 1],
        ),
    ],
)
def test_gradients_match_central_differences(gradient, goals, loss):
    rng = np.random.default_rng(1)
    learner, counts = RowLearner(rng.normal(size=(5, 3))), rng.integers(1, 4, (6, 5)).astype(float)
    for name in ("rows", "log_weights", "mixing"):
        setattr(
            learner, name, getattr(learner, name) + rng.normal(0, 0.1, getattr(learner, name).shape)
        )

    def measure():
        sums = counts @ learner.fold()
        return loss(sums / np.linalg.norm(sums, axis=1, keepdims=True))

    _, found = learner.compute_gradients(csr_array(counts), lambda units: gradient(units, goals))
    for ours, parameter in zip(
        found, (learner.rows, learner.log_weights, learner.mixing), strict=True
    ):
        assert ours == pytest.approx(differentiate(measure, parameter), abs=1e-5)


class TableTeacher:
    def __init__(self, table):
        self.encode = table.encode

    def knows(self, words):
        return self.encode(words).any(axis=1).tolist()


def test_a_student_keeps_its_teachers_similarities_on_new_texts(table, tickets):
    teachers, settings = (
        [TableTeacher(table)],
        {"lang": "en", "width": 128, "vocabulary_size": 5000},
    )
    student = distill_table(tickets[:120], teachers, **settings)
    ours, theirs = (
        vectors @ vectors.T for vectors in (one.encode(tickets[120:]) for one in (student, table))
    )
    assert spearmanr(ours.ravel(), theirs.ravel()).statistic > 0.7
    with pytest.raises(TextsimError, match="at least 100 texts"):
        distill_table(tickets[:5], teachers, **settings)


def test_tuning_learns_the_users_labels(table, tickets):
    pairs = LabelledPairs(
        list(zip(tickets[:40], tickets[40:80], strict=True)), np.arange(40)[:, None] / 40
    )
    tuned = tune_table(table, pairs, pairs, TuningSettings())
    assert measure_table(table, pairs) < 0.5 < 0.8 < measure_table(tuned, pairs)


def test_the_cache_survives_an_interrupt(tmp_path, monkeypatch):
    monkeypatch.setattr(teacher, "CHUNK_SIZE", 2)
    seen = []

    def compute(chunk):
        seen.append(chunk)
        if len(seen) == 2:
            raise KeyboardInterrupt
        return np.array(chunk)[:, None]

    with pytest.raises(KeyboardInterrupt):
        teacher.compute_cached(compute, [1, 2, 3], name="teacher", folder=tmp_path)
    found = teacher.compute_cached(compute, [1, 2, 3], name="teacher", folder=tmp_path)
    assert found.ravel().tolist() == [1, 2, 3]
    assert seen == [[1, 2], [3], [3]]


def test_forms_of_a_word_are_drawn_together_only_where_words_have_many():
    forms = ["кошка", "кошки", "кошке", "дом", "дома", "дому"]
    rows = np.eye(6, dtype=np.float32)
    units = normalize(smooth_inflected(rows, forms, dict.fromkeys(forms, 0.1), "ru"))
    assert units[0] @ units[1] > 0.3
    assert units[0] @ units[3] == pytest.approx(0, abs=1e-5)
    words = ["cat", "cats", "house", "dog", "tree", "sky"]
    assert smooth_inflected(rows, words, {}, "en") is rows


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "home").touch()
    found = teacher.compute_cached(np.array, [1, 2], name="teacher", folder=tmp_path / "home" / "a")
    assert found.tolist() == [1, 2]
