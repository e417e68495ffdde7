import numpy as np
import pytest
import spacy

from spacy_textsim import TextsimError
from spacy_textsim.classes.heads import encoder_fitter
from spacy_textsim.classes.heads.encoder_head import EncoderHead, LinearSvms
from spacy_textsim.classes.labels import read_classes
from spacy_textsim.classes.training import train_classes
from spacy_textsim.nn.configs import choose_config
from spacy_textsim.vectors import job_encoder, sentence_encoder
from spacy_textsim.vectors.job_encoder import JobEncoder
from tests.class_answers import classify_texts
from tests.encoders import CATS, TEAS, Letters

pytest.importorskip("onnxruntime")

LABELS = ["cat"] * len(CATS) + ["tea"] * len(TEAS)


def train(texts, labels, encoder=None, lang=None):
    config = choose_config(None, "classes.cfg", lang)
    return train_classes(config, read_classes(texts, labels), None, encoder=encoder)[0]


def predict(nlp, texts, **settings):
    return nlp.get_pipe("sif_classifier").predict(texts, **settings).probabilities


@pytest.fixture(scope="module")
def untested(tickets, ticket_labels):
    """With one text a class, nothing is held out, and the embedded encoder is always kept."""
    examples = dict(zip(ticket_labels, tickets, strict=True))
    return [train(list(examples.values()), list(examples), one) for one in (None, "none")]


def test_the_embedded_encoder_changes_only_the_texts_in_doubt(untested, tickets):
    both, table = untested
    scores = np.sort(table.get_pipe("sif_classifier").score_texts(tickets, None))
    is_doubtful = scores[:, -1] - scores[:, -2] < 0.3
    assert 0 < is_doubtful.sum() < len(tickets)
    assert np.array_equal((predict(both, tickets) != predict(table, tickets)).any(1), is_doubtful)
    assert both.pipe_names == table.pipe_names
    assert both.get_pipe("sif_classifier").classify(["", "🙂"]) == [None, None]


def test_a_text_that_is_plainly_off_topic_is_not_in_doubt():
    head = EncoderHead(None, False, False, floor=-0.6)
    scores = np.array([[0.1, 0], [-0.5, -0.6], [-0.7, -0.8], [0.5, -0.5]])
    assert head.doubts(scores).tolist() == [True, True, False, False]


def test_the_table_alone_answers_as_if_trained_alone(untested, tickets, monkeypatch):
    both, table = untested
    assert np.array_equal(predict(both, tickets, encoder="none"), predict(table, tickets))
    monkeypatch.setattr(job_encoder, "find_spec", lambda name: None)
    assert np.array_equal(predict(both, tickets), predict(table, tickets))


def test_a_saved_pipeline_brings_its_encoder(untested, tickets, tmp_path, monkeypatch):
    untested[0].to_disk(tmp_path)
    monkeypatch.setattr(sentence_encoder, "load_encoder", None)
    nlp, expected = spacy.load(tmp_path), predict(untested[0], tickets)
    assert np.array_equal(predict(nlp, tickets), expected)
    assert list(nlp(tickets[7]).cats.values()) == pytest.approx(expected[7], abs=1e-6)
    nlp.get_pipe("sentence_encoder").use(Letters())
    with pytest.raises(TextsimError, match="another encoder"):
        predict(nlp, tickets)


def test_the_enabled_components_are_enough_to_copy(untested, tickets, tmp_path):
    named = train(CATS + TEAS, LABELS, Letters("ктae"))
    assert "sentence_encoder" in named.pipe_names
    nlp, expected = spacy.blank("en"), predict(untested[0], tickets)
    untested[0].to_disk(tmp_path / "trained")
    trained = spacy.load(tmp_path / "trained")
    for name in trained.pipe_names:
        nlp.add_pipe(name, source=trained)
    nlp.to_disk(tmp_path / "copied")
    nlp = spacy.load(tmp_path / "copied")
    assert np.array_equal(predict(nlp, tickets), expected)
    nlp.get_pipe("sif_classifier").cfg["encoder"] = "of an earlier release"
    with pytest.raises(TextsimError, match="needs a sentence_encoder"):
        predict(nlp, tickets)


def test_another_encoder_is_refused(untested):
    for nlp in untested:
        with pytest.raises(TextsimError, match="not made with this encoder"):
            predict(nlp, ["tea"], encoder=Letters())


def test_an_embedded_encoder_that_misleads_is_left_out(tickets, ticket_labels, monkeypatch):
    def read_noise(self, texts):
        return np.random.default_rng(len(texts)).normal(size=(len(texts), 64)).astype("f") / 8

    monkeypatch.setattr(JobEncoder, "encode", read_noise)
    assert "sentence_encoder" not in train(tickets, ticket_labels).component_names


def test_a_named_encoder_learns_from_all_of_many_texts(monkeypatch, tmp_path):
    monkeypatch.setattr(encoder_fitter, "MAX_SAMPLED_TEXTS", 10)
    monkeypatch.setattr(encoder_fitter, "MAX_TRAINING_TEXTS", 5)
    train(CATS + TEAS, LABELS, letters := Letters("ктae"), "bg").to_disk(tmp_path)
    classifier = spacy.load(tmp_path).get_pipe("sif_classifier")
    assert isinstance(classifier.encoder_head.svms, LinearSvms)
    assert classifier.classify(["бык", "быт"], encoder=letters, abstention=0) == ["cat", "tea"]


def test_its_sample_holds_the_rare_classes(monkeypatch):
    monkeypatch.setattr(encoder_fitter, "MAX_TRAINING_TEXTS", 10)
    labels = np.array(["a"] * 90 + ["b"] * 8 + ["c"] * 2)
    rows = encoder_fitter._sample_evenly(
        read_classes(list(map(str, range(100))), list(labels))
    ).rows
    assert "".join(sorted(labels[rows])) == "aaaabbbbcc"


@pytest.mark.parametrize("labels", [LABELS, [[label, "thing"] for label in LABELS[:-1]] + [[]]])
def test_an_object_serves_a_language_with_no_table(labels, tmp_path):
    letters = Letters("ктae")
    train([*CATS, *TEAS[:-1], "же"], labels, letters, "bg").to_disk(tmp_path)
    assert set(CATS) <= set(letters.seen)
    nlp, new = spacy.load(tmp_path), ["бык", "быт"]
    with pytest.raises(TextsimError, match="needs that object again"):
        predict(nlp, new)
    with pytest.raises(TextsimError, match="other vectors"):
        predict(nlp, new, encoder=Letters("ктou"))
    cat, tea = predict(nlp, new, encoder=letters)
    assert cat[0] > 0.5 > tea[0]
    assert tea[1] > 0.5 > cat[1]
    if labels is LABELS:
        words = classify_texts(nlp, ["бы бык бы"], explain=True)["deciding_words"]
        assert words[0][0] == "бык"
