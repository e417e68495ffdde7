import numpy as np
import pytest
import spacy

torch = pytest.importorskip("torch")

from spacy_textsim.vectors.student.batches import group_neighbours, make_batches  # noqa: E402
from spacy_textsim.vectors.student.export import TABLE_WEIGHT, export_student  # noqa: E402
from spacy_textsim.vectors.student.muon import orthogonalize  # noqa: E402
from spacy_textsim.vectors.student.network import Shape, Student  # noqa: E402
from spacy_textsim.vectors.student.training import Schedule, train_student  # noqa: E402
from tests.conftest import TICKETS  # noqa: E402
from tests.vectors.tiny_models import save_model  # noqa: E402

CITIES = ["oslo", "rome", "paris", "london", "berlin", "madrid"]
TRIPS = [f"from {start} to {end}" for start in CITIES for end in CITIES]
# Where a trip ends, which no sum of rows can tell.
TARGETS = np.tile(np.eye(6, dtype=np.float32), (6, 1))


def test_a_student_learns_word_order_and_its_export_agrees(table):
    torch.manual_seed(0)
    rows = torch.from_numpy(table.rows * table.weights[:, None])
    student = Student(Shape(64, 2, 256, 256, 8), rows, torch.randn(len(rows), 6))
    shares = list(train_student(student, table, TRIPS, TARGETS, Schedule(passes=120)))
    assert shares == sorted(shares) and shares[-1] > 0.99
    ids = torch.from_numpy(table.splitter.split(TRIPS).ids.reshape(-1, 4)).long()
    vectors = student([ids]).detach().numpy()
    assert (vectors * TARGETS).sum(axis=1).min() > 0.9

    joined = np.hstack([vectors, TABLE_WEIGHT * table.encode(TRIPS)]) / np.hypot(1, TABLE_WEIGHT)
    encoder = export_student(student, table, TRIPS)
    exported = encoder.encode(TRIPS)
    assert exported @ exported.T == pytest.approx(joined @ joined.T, abs=0.03)
    assert b"MatMulIntegerToFloat" in encoder.graph
    assert np.array_equal(exported, [encoder.encode([trip])[0] for trip in TRIPS])


def test_a_pass_holds_each_known_text_once(table, tickets):
    texts = ["", "Привет", *tickets]
    batches = make_batches(texts, table.encode(texts), table, 12, np.random.default_rng(0))
    positions = np.concatenate([batch.positions for batch in batches])
    assert sorted(positions) == list(range(2, len(texts)))
    assert max(batch.ids.shape[1] for batch in batches) == 12


def test_groups_are_near_neighbours():
    rng = np.random.default_rng(0)
    vectors = rng.permutation(np.outer(np.arange(64.0), [1, 2]))
    groups = list(group_neighbours(vectors, np.arange(64), rng))
    assert [np.ptp(vectors[group, 0]) for group in groups] == [7] * 8


def test_muons_steps_are_nearly_orthogonal():
    matrix = torch.randn(24, 8, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    assert torch.linalg.matrix_norm(orthogonalize(matrix) - left @ right, 2) < 0.35


def test_distill_saves_an_encoder_over_the_new_table(tmp_path):
    from typer.testing import CliRunner

    from spacy_textsim.cli import app

    options = f"--teacher {save_model(tmp_path / 'teacher')} --cache {tmp_path / 'cache'}"
    options += " --width 16 --vocabulary-size 500 --with-encoder --encoder-minutes 0.02"
    arguments = ["distill", str(TICKETS), "-o", str(tmp_path / "out"), *options.split()]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    nlp = spacy.load(tmp_path / "out")
    table = nlp.get_pipe("sif_vectorizer").table
    assert nlp.get_pipe("sentence_encoder").network.table.fingerprint == table.fingerprint
    assert np.linalg.norm(nlp("My card : late")._.sentence_vector) == pytest.approx(1)
