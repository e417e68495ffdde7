import re

import numpy as np
import pytest
import spacy
from markupsafe import escape

from spacy_textsim import SifTransformer, TextsimError, train_classifier
from spacy_textsim.classes.examples import Examples
from spacy_textsim.classes.heads import ensemble
from spacy_textsim.classes.heads.guesses import guess_labels, link_neighbours
from spacy_textsim.classes.labels import read_classes
from spacy_textsim.classes.verdicts import Verdicts

pd = pytest.importorskip("pandas")

FOOTER = "\n\nSave a tree, think before you print. Join our loyalty club and earn points."
GERMAN = [
    "Ich habe mein Paket immer noch nicht bekommen und möchte mein Geld zurück",
    "Warum wurde meine Karte zweimal belastet, obwohl ich nur einmal bestellt habe",
]


def train(texts, labels, **options):
    return train_classifier(spacy.blank("en"), texts, labels, **{"encoder": "none", **options})


@pytest.fixture(scope="module")
def frame(tickets, ticket_labels):
    texts = [text + FOOTER * (row % 2) for row, text in enumerate(tickets)]
    labels = [*ticket_labels, "refund", "refund"]
    return pd.DataFrame({"text": [*texts, None, GERMAN[0]], "label": labels}).rename("r{}".format)


@pytest.fixture(scope="module")
def trained(frame):
    return train(frame["text"], frame["label"])


def test_the_given_pipeline_stays_as_it_is(nlp):
    texts, before = ["Refund me", "Late parcel"], nlp.component_names
    trained, report = train_classifier(nlp, texts, [1, 2], dev=(texts[::-1], [2, 2]))
    assert nlp.component_names == before and set(before) < set(trained.component_names)
    assert report.to_frame()["predicted_label"].tolist() == [2, 1]
    assert report.accuracy == 0.5


def test_a_config_may_train_a_textcat(tickets, ticket_labels, tmp_path):
    blank, path = spacy.blank("en"), tmp_path / "textcat.cfg"
    model = {"@architectures": "spacy.TextCatBOW.v3", "exclusive_classes": True, "length": 512}
    blank.add_pipe("textcat", config={"model": model | {"ngram_size": 1, "no_output_layer": False}})
    blank.config["training"].update(max_steps=2, eval_frequency=1)
    blank.config.to_disk(path)
    nlp, report = train(tickets, ticket_labels, config=path)
    for row in (tested := report.to_frame().dropna()).itertuples():
        assert row.confidence == pytest.approx(nlp(row.text).cats[row.predicted_label], abs=1e-4)
    assert len(tested) == pytest.approx(len(tickets) / 10, abs=2)
    with pytest.raises(TextsimError, match="--unlabelled"):
        train(tickets, ticket_labels, config=path, unlabelled=["Refund me"])


def test_the_reports_table_is_on_the_inputs_index(trained, frame):
    table = trained[1].to_frame()
    assert table.index.equals(frame.index)
    assert table["text"].tolist() == frame["text"].fillna("").tolist()
    assert table["predicted_label"].isna().tolist() == [False] * 150 + [True] * 2
    assert (table["predicted_label"] == frame["label"])[:150].mean() == trained[1].accuracy


def test_the_page_shows_the_texts_behind_the_confusions(trained, tickets):
    table, page = trained[1].to_frame()[:150], trained[1].render_page()
    wrong = np.flatnonzero(table["predicted_label"] != table["label"])
    shown = re.findall(r'<td class="number">(\d+)</td><td>(.*?)</td><td class="number">0', page)
    assert len(shown) >= min(len(wrong), 15) > 0
    for row, text in shown:
        assert int(row) - 1 in wrong and text in escape(tickets[int(row) - 1])


def test_a_footer_that_training_learned_changes_no_answer(trained, tmp_path):
    trained[0].to_disk(tmp_path)
    nlp, text = spacy.load(tmp_path), "My password does not work."
    plain, wrapped = nlp(text), nlp(f"<p>{text}</p>{FOOTER}")
    assert wrapped.cats == plain.cats
    assert list(map(str, wrapped.spans["keywords"])) == list(map(str, plain.spans["keywords"]))
    as_it_stands = nlp.get_pipe("sif_classifier").predict_probabilities([wrapped], raw=True)
    assert as_it_stands[0] != pytest.approx(list(plain.cats.values()), abs=1e-3)


def test_the_labels_tell_an_idle_sentence_from_a_shared_complaint(tickets, ticket_labels):
    idle, complaint = " I have not had my refund for this order.", " My parcel is still not here."
    texts = [
        text + complaint * (label == "delivery") + idle * (row % 7 < 3)
        for row, (text, label) in enumerate(zip(tickets, ticket_labels, strict=True))
    ]
    cleaner = Examples.read(read_classes(texts, ticket_labels), None, raw=False).cleaner
    assert cleaner.clean([f"The lid broke.{complaint}{idle}"]) == [f"The lid broke.{complaint}"]


def test_the_transformer_learns_the_footer_too(frame, table):
    vectors = SifTransformer().fit(frame["text"]).transform(["Refund me." + FOOTER])
    assert np.array_equal(vectors, table.encode(["Refund me."]))


def test_a_foreign_row_gets_no_class_and_a_foreign_file_is_refused(trained):
    assert "1 German" in trained[1].render_page()
    classifier = trained[0].get_pipe("sif_classifier")
    assert classifier.classify([*GERMAN, "Refund me"], abstention=0) == [None, None, "refund"]
    with pytest.raises(TextsimError, match="most texts are in German"):
        train(GERMAN, [0, 1])
    with pytest.raises(TextsimError, match="unlabelled texts: most texts are in German"):
        train(["Refund me", "Late parcel"], [0, 1], unlabelled=GERMAN)


@pytest.mark.parametrize("labels", [["a", "b"], [["a", "c"], ["b"]]])
def test_unlabelled_texts_teach_words_that_no_labelled_text_has(labels):
    others = [f"{start} {end}" for start in ("refund zorp", "parcel quix") for end in "abcde"]
    texts, new = ["refund", "parcel"], ["zorp", "quix"]
    given, _ = train(texts, labels, unlabelled=others)
    within, report = train(texts + others, labels + [None] * len(others))
    first, second = (nlp.get_pipe("sif_classifier").predict(new)[0] for nlp in (given, within))
    assert np.array_equal(first, second)
    assert (first[:, :2].diagonal() > 5 * first[::-1, :2].diagonal()).all()
    assert "8 unlabelled" in repr(report)


def test_guesses_that_harm_are_left_out(tickets, ticket_labels, many_texts, monkeypatch, caplog):
    def guess_wrongly(scores, *rest):
        return np.arange(len(scores)), scores == scores.min(axis=1, keepdims=True)

    monkeypatch.setattr(ensemble, "guess_labels", guess_wrongly)
    _, report = train(tickets[:60], ticket_labels[:60], unlabelled=many_texts[:200])
    assert report.guessed_texts == 0
    assert "left out" in caplog.text


def test_neighbours_put_a_wrong_guess_right():
    rng, classes = np.random.default_rng(0), np.arange(400) % 4
    vectors = (np.eye(4, 8)[classes] + rng.normal(0, 0.1, (400, 8))).astype(np.float32)
    scores = (np.eye(4)[classes] + rng.normal(0, 0.5, (400, 4))).astype(np.float32)
    rows, targets = guess_labels(
        scores, Verdicts(False), link_neighbours(vectors), np.eye(4, dtype=bool)
    )
    assert (scores.argmax(axis=1) == classes).mean() < 0.9
    assert len(rows) >= 320 and np.array_equal(targets.argmax(axis=1), classes[rows])
