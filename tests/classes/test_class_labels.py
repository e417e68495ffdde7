import numpy as np
import pytest

from spacy_textsim import TextsimError
from spacy_textsim.classes.labels import read_classes


def test_labels_that_differ_in_case_or_spaces_are_one(caplog):
    data = read_classes(list("abcde"), ["Top up", "top  up ", "Top up", "TOPUP", 1.0])
    assert data.labels == ["1", "Top up"]
    assert data.targets.sum(axis=0).tolist() == [1, 4]
    assert "'TOPUP' as 'Top up'" in caplog.text


def test_labels_that_unicode_spells_in_two_ways_are_one():
    labels = ["Café", "Café", "Cafe\u0301", "Cafe", "ＶＡＴ", "VAT", "VAT"]
    assert read_classes(list("abcdefg"), labels).labels == ["Cafe", "Café", "VAT"]


def test_rows_without_a_text_or_a_label_are_left_out(caplog):
    data = read_classes(["a", " ", "c", "d", "e", "f"], ["x", "x", None, float("nan"), " ", "y"])
    assert data.texts == ["a", "f"]
    assert "no text: 2." in caplog.text


def test_an_empty_list_among_lists_means_no_class():
    data = read_classes(list("abc"), [["x", "y"], [], ["y"]])
    assert data.is_multilabel
    assert data.targets.tolist() == [[True, True], [False, False], [False, True]]


def test_held_out_texts_take_the_known_spellings(caplog):
    data = read_classes(list("abc"), ["X", "new", "y"], known=["x", "y"])
    assert data.targets.tolist() == [[True, False], [False, True]]
    assert "no training text has: 2." in caplog.text


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["x", "X"], "two classes"),
        ([None, ""], "No row"),
        ([[], []], "No row"),
        (["x", {}], "row 2"),
        (["x"], "1 labels"),
    ],
)
def test_unusable_labels_are_refused(labels, cause):
    with pytest.raises(TextsimError, match=cause):
        read_classes(["a", "b"], labels)


@pytest.mark.parametrize("rows, classes", [(1500, 1500), (5000, 4500), (20_000, 20_000)])
def test_an_id_column_is_refused_at_once(rows, classes):
    with pytest.raises(TextsimError, match=f"{classes:,} classes, so they look like ids"):
        read_classes(["a"] * rows, [row % classes for row in range(rows)])


@pytest.mark.parametrize("rows, classes", [(300, 300), (4000, 2000)])
def test_few_examples_a_class_are_allowed(rows, classes):
    data = read_classes(["a"] * rows, [row % classes for row in range(rows)])
    assert data.targets.shape == (rows, classes)
    named = [data.labels[column] for column in data.targets.nonzero()[1]]
    assert named == [str(row % classes) for row in range(rows)]
    assert len(read_classes(["a"] * classes, range(classes), data.labels)) == classes


def test_too_many_rows_times_classes_are_refused():
    with pytest.raises(TextsimError, match="The limits are"):
        read_classes(["a"] * 30_000, [row // 2 for row in range(30_000)])


def test_a_matrix_of_indicators_names_classes_by_column():
    data = read_classes(list("abc"), list(np.eye(3, dtype=int)[[2, 0, 1]]))
    assert (data.labels, data.targets.argmax(axis=1).tolist()) == (["0", "1", "2"], [2, 0, 1])
