import json

import numpy as np
import pytest
import spacy
from sklearn.linear_model import Ridge as ReferenceRidge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from spacy_textsim import TextsimError
from spacy_textsim.classes.labelling import by_names
from spacy_textsim.classes.labelling.adaptation import Ridge, adapt_names
from spacy_textsim.classes.labelling.classification import classify
from spacy_textsim.classes.labelling.coverage import _cover
from spacy_textsim.classes.labelling.names import read_names
from spacy_textsim.classes.labelling.next_rows import choose_next
from spacy_textsim.classes.space import Space
from spacy_textsim.tables.weighted import normalize
from spacy_textsim.vectors.job_encoder import choose_encoder

GERMAN = "Mein Paket ist leider immer noch nicht angekommen und niemand antwortet mir."
TINY = ["I want my money back", "My parcel is three days late", "I forgot my password"]
NAMES = ["refund", "late_delivery", "Login"]


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


@pytest.fixture(scope="module")
def ticket_names(ticket_labels):
    return sorted(set(filter(None, ticket_labels)))


def measure_accuracy(predicted, labels):
    return np.mean([one == label for one, label in zip(predicted, labels, strict=True) if label])


def test_adapted_names_beat_the_nearest_name(blank, tickets, ticket_labels, ticket_names):
    space = Space.choose(blank, choose_encoder(blank), tickets)
    nearest = (space.encode(tickets) @ space.encode(ticket_names).T).argmax(axis=1)
    before = measure_accuracy(np.array(ticket_names)[nearest], ticket_labels)
    found = classify(blank, tickets, classes=ticket_names)
    assert measure_accuracy(found.labels, ticket_labels) > before + 0.05
    assert classify(blank, tickets[::-1], classes=ticket_names).labels == found.labels[::-1]
    assert blank.pipe_names == []


@pytest.mark.parametrize("count", range(4))
def test_tiny_files(blank, count):
    assert classify(blank, TINY[:count], classes=NAMES).labels == NAMES[:count]


def test_every_text_that_is_not_blank_or_foreign_gets_a_label(blank):
    found = classify(blank, [*TINY, "\U0001fae0", "?", " ", None, GERMAN], classes=NAMES, top=2)
    assert [label is None for label in found.labels] == [False] * 5 + [True] * 3
    assert found.list_columns()["top_labels"][-3:] == [[]] * 3
    assert "1 German" in found.summarize()
    with pytest.raises(TextsimError, match="German"):
        classify(blank, [GERMAN] * 3, classes=NAMES)


@pytest.mark.parametrize("sizes", [(800, 60, 30, 10), (900, 0, 0, 0), (30,) * 30])
@pytest.mark.parametrize("cone", [0, 4])
def test_classes_keep_their_sizes_also_in_a_narrow_cone(sizes, cone):
    random = np.random.default_rng(0)

    def draw(count):
        return normalize(random.normal(size=(count, 128)).astype(np.float32))

    centres, shared, truth = draw(len(sizes)), draw(1), np.repeat(np.arange(len(sizes)), sizes)
    vectors = normalize(centres[truth] + 1.5 * draw(len(truth)) + cone * shared)
    names = normalize(centres + 1.5 * draw(len(sizes)) + cone * shared)
    assert np.mean(adapt_names(vectors, names).argmax(axis=1) == truth) > 0.97


def test_held_out_ridge_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    vectors = normalize(random.normal(size=(150, 8)))
    targets = vectors @ random.normal(size=(8, 2)) + random.normal(size=(150, 2))
    expected = cross_val_predict(ReferenceRidge(), vectors, targets, cv=LeaveOneOut())
    assert Ridge(vectors).predict_held_out(targets) == pytest.approx(expected, abs=0.03)


def test_texts_outside_the_sample(blank, tickets, ticket_names, monkeypatch):
    whole = classify(blank, tickets, classes=ticket_names).labels
    monkeypatch.setattr(by_names, "SAMPLED_TEXTS", 100)
    found = classify(blank, tickets, classes=ticket_names)
    assert measure_accuracy(found.labels, whole) > 0.8


def test_abstention_takes_the_texts_of_no_class_first(blank, tickets, ticket_names):
    strays = ["Who won the battle of Hastings?", "Penguins huddle in the Antarctic winter"]
    labels = classify(blank, tickets + strays, classes=ticket_names, abstention=0.1).labels
    assert labels[-2:] == [None, None]
    assert 0.1 < labels.count(None) / len(labels) < 0.25


def test_descriptions_give_codes_a_meaning_and_labels_keep_their_type(blank):
    pd = pytest.importorskip("pandas")
    texts = pd.Series([*TINY, np.nan], index=list("wxyz"))
    classes = {0: "refunds", 1: ["late delivery", "a lost parcel"], 2: "cannot log in"}
    frame = classify(blank, texts, classes=classes).to_frame()
    assert frame["predicted_label"].to_dict() == {"w": 0, "x": 1, "y": 2, "z": None}
    assert frame["predicted_label"].dtype == "Int64"


def test_wrapping_is_set_aside_unless_raw(blank):
    texts = ['I forgot my password<div class="refund" id="refund" title="money back refund"></div>']
    assert classify(blank, texts, classes=NAMES).labels == ["Login"]
    assert classify(blank, texts, classes=NAMES, raw=True).labels == ["refund"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "fee: costs, charges\n\nlate\tnot here\n"),
        ("a.csv", 'fee,"costs, charges"\nlate,not here\n'),
        ("a.csv", 'id,Description,Label\n1,"costs, charges",fee\n2,not here,late\n'),
        ("a.csv", "queue;description\nfee;costs, charges\nlate;not here\n"),
        ("a.csv", 'Our queues\n\nname,description\nfee,"costs, charges"\nlate,not here\n'),
        ("a.tsv", "name\tmeaning\nfee\tcosts, charges\nlate\tnot here\n"),
        ("a.json", json.dumps({"fee": "costs, charges", "late": ["not here"]})),
        ("a.jsonl", '{"name":"fee","text":"costs, charges"}\n{"name":"late","text":"not here"}'),
    ],
)
def test_files_of_names(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    expected = ["fee", "late"], [["fee: costs, charges"], ["late: not here"]]
    assert read_names(str(tmp_path / name)) == expected


def test_codes_without_descriptions_get_a_warning(caplog):
    read_names({"P1": None, "P2": "urgent", "refund": None})
    assert caplog.messages == ["These names say nothing without a description: ['P1']"]


@pytest.mark.parametrize("lines", ["fee\nlate", "name\nfee\nlate", "fee, costs\nlate, not here"])
def test_a_first_line_is_a_header_only_by_its_words(tmp_path, lines):
    (tmp_path / "a.csv").write_text(lines)
    assert read_names(tmp_path / "a.csv").classes == ["fee", "late"]


def test_names_in_a_line():
    assert len(read_names(",".join(f"class {number}" for number in range(99))).classes) == 99
    names = read_names('card_arrival, "fees, costs",P1: urgent,LostCard,, Card_Arrival')
    assert names.classes == ["card_arrival", "fees, costs", "P1", "LostCard"]
    assert [first for first, *_ in names.wordings] == [
        *("card arrival", "fees, costs", "urgent", "Lost Card")
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"classes": "refund"}, "Found 1 class"),
        ({"classes": "absent.csv"}, "absent.csv: cannot be read"),
        ({"classes": ["refund", "\U0001fae0"]}, "knows no word"),
        ({"classes": NAMES, "abstention": 1}, "below 1"),
        ({"classes": NAMES, "min_precision": 0.9}, "need a classifier"),
        ({}, "--classes"),
    ],
)
def test_bad_input(blank, settings, message):
    with pytest.raises(TextsimError, match=message):
        classify(blank, TINY, **settings)


@pytest.mark.parametrize("seed", range(3))
def test_the_lazy_cover_picks_as_the_plain_one(seed):
    random = np.random.default_rng(seed)
    likeness, doubts, covered = random.random((40, 40)), random.random(40), random.random(40) / 2
    picks = _cover(likeness, doubts, covered, 8)
    for pick in picks:
        assert pick == ((likeness - covered).clip(0) @ doubts).argmax()
        covered = np.maximum(covered, likeness[pick])
    assert len(picks) == 8


def test_first_rows_to_label_cover_the_subjects(blank, tickets, ticket_labels, ticket_names):
    rows = choose_next(blank, tickets, 10).rows
    assert {ticket_labels[row] for row in rows} >= set(ticket_names)


def test_next_passes_over_blanks_repeats_and_labelled_texts(blank):
    pd = pytest.importorskip("pandas")
    texts = pd.Series([*TINY, *TINY, "", GERMAN], index=list("abcdefgh"))
    labels = pd.Series([None] * 3 + [0] + [None] * 4)
    frame = choose_next(blank, texts, 5, labels=labels, classes=NAMES).to_frame()
    assert frame["row"].to_dict() == {"b": 2, "c": 3}
    assert frame.loc["b", "predicted_label"] == "late_delivery"


def test_names_from_a_data_frame_or_numpy():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"description": ["a refund", "late delivery"], "name": [1, 2]})
    for given in frame, dict(zip(np.array([1, 2]), frame["description"], strict=True)):
        names = read_names(given)
        assert names == ([1, 2], [["a refund"], ["late delivery"]])
        assert type(names.classes[0]) is int
