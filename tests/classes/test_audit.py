import numpy as np
import pytest
import spacy

from spacy_textsim import TextsimError
from spacy_textsim.classes.audit import finder
from spacy_textsim.classes.audit.finder import audit
from spacy_textsim.classes.audit.weighing import _fit
from spacy_textsim.core.calibration import softmax

FRAMES = "I would like {}", "Tell me about {}", "{} again, please", "Is there news of {}?"
THINGS = (
    "apples pears plums cherries peaches grapes apricots melons",
    "hammers saws drills wrenches pliers chisels screwdrivers spanners",
    "dogs cats horses rabbits goats cows sheep pigs",
)
TEXTS = [frame.format(word) for words in THINGS for word in words.split() for frame in FRAMES]
LABELS = np.repeat(np.arange(3), 32).tolist()


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


def test_flipped_labels_are_the_most_doubted(blank):
    flipped = [3, 20, 41, 70, 95]
    given = [(label + (row in flipped)) % 3 for row, label in enumerate(LABELS)]
    found = audit(blank, TEXTS, given)
    assert sorted(found.doubtful_rows) == sorted(np.argsort(-found.doubts)[:5]) == flipped
    assert found.suggested_labels == LABELS
    assert {type(label) for label in found.suggested_labels} == {int}


def test_right_labels_are_left_in_peace(blank):
    found = audit(blank, TEXTS, LABELS, encoder="none")
    assert found.doubtful_rows == found.conflicts == found.overlaps == []


def test_copies_do_not_vouch_for_each_other(blank):
    copies = [f"Where are my ripe bananas and mangoes, order {number}" for number in range(6)]
    found = audit(blank, TEXTS + copies, LABELS + [1] * 6)
    assert found.suggested_labels[-6:] == [0] * 6


def test_conflicts_are_copies_with_different_labels(blank):
    extra = ["tell me about APPLES!", "12", "34", "<p>Tell me about dogs</p>"]
    found = audit(blank, TEXTS + extra, [*LABELS, 1, 0, 1, 1])
    assert found.conflicts == [[65, 99], [1, 96]]


def test_near_copies_that_differ_in_the_deciding_word_are_no_conflict(blank):
    extra = [f"We want to know a lot more about all the {words}" for words in ("lemons", "donkeys")]
    assert audit(blank, TEXTS + extra, [*LABELS, 0, 2]).conflicts == []


def test_a_class_split_at_random_overlaps(blank):
    labels = np.array(["fruit", "tool", "animal"], object)[LABELS]
    labels[np.random.default_rng(0).permutation(32)[:16]] = "food"
    assert [one.classes for one in audit(blank, TEXTS, labels).overlaps] == [("food", "fruit")]


def test_rows_without_a_label_a_text_or_a_known_language(blank):
    pd = pytest.importorskip("pandas")
    german = "Mein Paket ist leider immer noch nicht angekommen und niemand antwortet mir."
    texts = pd.Series([*TEXTS, "Some lemons", None, german], index=range(100, 199))
    labels = pd.Series([label == 0 for label in LABELS] + [None, True, True])
    frame = audit(blank, texts, labels).to_frame()
    assert frame.loc[196:, "suggested_label"].tolist() == [True, pd.NA, pd.NA]
    assert frame["label_doubt"].isna().tolist() == [False] * 96 + [True] * 3


def test_several_labels_a_text(blank):
    labels = [[["fruit", "alive"], ["tool"], ["animal", "alive"]][label] for label in LABELS]
    labels[5] = ["alive"]
    found = audit(blank, TEXTS, labels)
    assert found.doubtful_rows == [5]
    assert found.suggested_labels[5] == ["alive", "fruit"]
    assert "alive, fruit" in found.render_page()


def test_a_tiny_file_with_a_class_of_one(blank):
    found = audit(blank, [TEXTS[row] for row in (0, 5, 33, 38, 70)], list("aabbc"))
    assert found.suggested_labels[:2] == list("aa")
    assert found.small_classes == list("abc")
    assert ((found.doubts >= 0) & (found.doubts <= 1)).all()


def test_refusals(blank, monkeypatch):
    with pytest.raises(TextsimError, match="too few"):
        audit(blank, TEXTS[:2], ["a", "b"])
    with pytest.raises(TextsimError, match="96 texts but 2 labels"):
        audit(blank, TEXTS, ["a", "b"])
    monkeypatch.setattr(finder, "MAX_ROWS", 50)
    with pytest.raises(TextsimError, match="up to 50 rows"):
        audit(blank, TEXTS, LABELS)


def test_the_fit_recovers_the_weights_and_the_share_of_random_labels():
    random = np.random.default_rng(0)
    evidence = random.normal(size=(2, 5000, 10)).astype(np.float32)
    chances = 0.8 * softmax(3.0 * evidence[0] + evidence[1]) + 0.2 / 10
    given = (chances.cumsum(axis=1) > random.random((5000, 1))).argmax(axis=1)
    weights, noise = _fit(evidence, given, [1, 1])
    assert [*weights, noise] == pytest.approx([3, 1, 0.2], rel=0.1)
