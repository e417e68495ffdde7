import numpy as np
import pytest
import spacy

from spacy_textsim import TextsimError, find_topics
from spacy_textsim.topics.anchors import Anchors
from spacy_textsim.topics.edits import read_edits
from tests.encoders import CATS, TEAS, Letters
from tests.topic_samples import LATER_TEXTS, LATER_THEME_OF, MISFIT, PRINTERS, TEXTS, ask


@pytest.fixture(scope="module")
def first():
    return find_topics(spacy.blank("en"), TEXTS)


@pytest.fixture(scope="module")
def saved(first):
    return first.to_pipeline()


def test_later_rows_get_the_saved_topics_and_the_others_new_ones(first, saved):
    later = find_topics(saved, [*LATER_TEXTS, *PRINTERS, MISFIT, ""])
    expected = first.topic_of[::15][LATER_THEME_OF].tolist()
    assert later.topic_of.tolist() == expected + [3] * 15 + [-1, -1]
    assert later.is_new.tolist() == [False] * 18 + [True] * 15 + [False] * 2
    assert [topic.label for topic in later.topics[:3]] == [topic.label for topic in first.topics]
    assert "printer" in later.topics[3].label
    again = find_topics(later.to_pipeline(), PRINTERS + TEXTS)
    assert again.topic_of.tolist() == [3] * 15 + first.topic_of.tolist()
    assert not again.is_new.any() and saved(PRINTERS[0])._.topic == -1


def test_a_saved_topic_that_swells_is_not_new(first, saved):
    frames = [f"{start} {{}}{end}" for start in ("I must", "Let me", "To") for end in ("", " now")]
    later = find_topics(saved, ask(["reset my password", "change the password"], frames) * 9)
    assert set(later.topic_of) == {first.topic_of[0]}
    assert [topic.size for topic in later.topics].count(0) == 2


def test_the_component_agrees_with_the_bulk_call(saved):
    texts = [*LATER_TEXTS, MISFIT, "I want to reset my forgotten password. Then track my parcel."]
    columns = dict(find_topics(saved, texts).list_columns())
    assert not any(columns.pop("topic_is_new"))
    assert {name: [saved(text)._.get(name) for text in texts] for name in columns} == columns
    assert saved("Ich habe mein Passwort vergessen und kann mich nicht anmelden")._.topic == -1


def test_what_recurs_is_saved_and_no_row_is(tmp_path):
    footer = "\n\nAcme Refunds is a trading name of the Acme Group, open on all working days"
    found = find_topics(spacy.blank("en"), [text + footer for text in TEXTS], encoder="none")
    found.to_disk(tmp_path / "model")
    nlp = spacy.load(tmp_path / "model")
    assert nlp(LATER_TEXTS[0] + footer)._.topic_fit == nlp(LATER_TEXTS[0])._.topic_fit > 0.5
    assert b"help me" not in nlp.get_pipe("topic_assigner").to_bytes()


def test_edits_last_and_can_be_taken_back(first):
    password, parcel, refund = first.topic_of[::15].tolist()
    edits = [
        {"topic": password, "new_label": "Login", "new_group": "Accounts"},
        {"label": first.topics[refund].label, "merge_into": password},
        {"topic": parcel, "discard": True},
    ]
    edited = find_topics(spacy.blank("en"), TEXTS, edits=edits)
    assert edited.labels == ["Login"] * 15 + ["other"] * 15 + ["Login"] * 15
    assert (edited.topics[password].size, edited.groups[-1]) == (30, "Accounts")
    nlp = edited.to_pipeline()
    for repeated in None, edits:
        later = find_topics(nlp, LATER_TEXTS, edits=repeated)
        assert later.labels == ["Login"] * 6 + ["other"] * 6 + ["Login"] * 6
    assert nlp(TEXTS[-1])._.topic_label == "Login"
    restoring = [{"topic": number, "discard": "no"} for number in (parcel, refund)]
    assert np.array_equal(find_topics(nlp, TEXTS, edits=restoring).topic_of, first.topic_of)


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ([{"topic": 3, "discard": 1}], "row 1: no topic has the number '3'"),
        ([{"topic": 0, "label": "tea", "discard": 1}], "no topic is named 'tea'"),
        ([{"topic": 0, "discard": "maybe"}], "yes or no"),
        ([{"topic": 0, "new_label": "Other"}], "is taken"),
        ([{"topic": 0, "new_label": "a"}, {"topic": 1, "new_label": "A"}], "is taken"),
        ([{"topic": 0, "merge_into": 1}, {"topic": 1, "merge_into": 0}], "circle"),
        ([{"topic": 0, "merge_into": 1, "discard": True}], "both"),
        ([{"topic": 0, "name": "a"}], "none of new_label"),
        ({"topic": 0, "discard": True}, "a dict for each"),
    ],
)
def test_faulty_edits_are_refused(saved, edits, message):
    with pytest.raises(TextsimError, match=message):
        find_topics(saved, TEXTS[:2], edits=edits)


def test_saved_topics_refuse_another_encoder_table_or_count(first, table):
    nlp = first.to_pipeline()
    for settings in {"encoder": "none"}, {"encoder": Letters()}, {"count": 2}:
        with pytest.raises(TextsimError, match="encoder|number cannot be chosen"):
            find_topics(nlp, TEXTS, **settings)
    assigner = nlp.get_pipe("topic_assigner")
    assigner.fingerprints["encoder"] = "another"
    with pytest.raises(TextsimError, match="another encoder.*or find the topics again"):
        nlp("A parcel")
    nlp.get_pipe("sif_vectorizer").table = table.replace(table.rows, table.weights**2)
    with pytest.raises(TextsimError, match="another table"):
        nlp("A parcel")


def test_a_component_with_no_topics_says_how_to_get_some():
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("topic_assigner")
    with pytest.raises(TextsimError, match="--save"):
        nlp("A parcel")
    assert find_topics(nlp, TEXTS).to_pipeline().pipe_names == nlp.pipe_names


def test_an_encoder_of_the_users_own_is_asked_for_again(tmp_path):
    found = find_topics(spacy.blank("bg"), CATS + TEAS, count=2, encoder=Letters("кт"))
    found.to_disk(tmp_path / "model")
    later = find_topics(spacy.load(tmp_path / "model"), ["кекс", "тесто"], encoder=Letters("кт"))
    assert later.topic_of.tolist() == found.topic_of[[0, -1]].tolist()


def test_the_saved_vectors_are_limited_and_keep_every_topic(monkeypatch):
    monkeypatch.setattr("spacy_textsim.topics.anchors.MAX_SAVED", 100)
    empty, topics = Anchors(np.zeros((0, 2)), np.zeros(0, int)), np.repeat([0, 1, -1], [988, 12, 5])
    assert np.bincount(empty.add(np.ones((1005, 2)), topics).topics).tolist() == [98, 10]


def test_a_fresh_run_does_not_save_over_edits(first, tmp_path):
    edited = find_topics(spacy.blank("en"), TEXTS, edits=[{"topic": 0, "new_label": "Login"}])
    for found in first, edited:
        found.to_disk(tmp_path)
    with pytest.raises(TextsimError, match="would delete its edited topics.*--model"):
        first.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("topic_assigner").saved.topics[0].label == "Login"


def test_edits_are_read_as_spreadsheets_and_pandas_save_them(tmp_path):
    path = tmp_path / "edits.csv"
    path.write_text("Topic,New Label,merge-into,Discard\n1.0,2.0,,\n2.0,,1.0,\n3.0,,,1.0\n")
    assert read_edits(path).rows == [
        {"topic": "1", "new_label": "2.0"},
        {"topic": "2", "merge_into": "1"},
        {"topic": "3", "discard": "1"},
    ]
