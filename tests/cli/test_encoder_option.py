"""A named encoder in each command, on a script that the table does not know."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_textsim import TextsimError, find_topics
from spacy_textsim.phrases.extractor import list_keyphrases, make_ranker
from spacy_textsim.vectors import sentence_encoder
from spacy_textsim.vectors.job_encoder import JobEncoder, choose_encoder
from spacy_textsim.vectors.object_encoder import ObjectEncoder
from tests.encoders import CATS, TEAS, Letters
from tests.vectors.tiny_models import TEXTS, add_onnx, encode_with_library, save_model

pytest.importorskip("onnxruntime")

ROWS = [{"text": text, "label": text[0]} for text in CATS + TEAS]


@pytest.fixture
def loads(textsim, monkeypatch):
    """The name "letters" stands for a model. Lists the names that were loaded."""
    loads, load = [], sentence_encoder.load_encoder

    def load_letters(name, *settings):
        loads.append(name)
        return ObjectEncoder.wrap(Letters("кт")) if name == "letters" else load(name, *settings)

    monkeypatch.setattr(sentence_encoder, "load_encoder", load_letters)
    write("rows.jsonl", ROWS)
    return loads


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def read(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


@pytest.mark.parametrize("command", ["index", "embed", "topics", "keyphrases"])
def test_it_lifts_the_refusal_and_is_loaded_once(command, textsim, loads):
    output = {"index": "out", "embed": "out.npy"}.get(command, "out.jsonl")
    with pytest.raises(TextsimError, match="knows no word.*--encoder"):
        textsim(command, "rows.jsonl", "-o", output)
    textsim(command, "rows.jsonl", "-o", output, "--encoder", "letters")
    assert loads == ["letters"]


def test_search(textsim, loads):
    textsim("search", "rows.jsonl", "т", "-k", 12, "--encoder", "letters", "-o", "out.jsonl")
    assert {row["text"] for row in read()} == set(TEAS)
    with pytest.raises(TextsimError, match="query is blank"):
        textsim("search", "rows.jsonl", " ", "--encoder", "letters")


def test_topics(textsim, loads):
    options = "--topics", 2, "--report", "page.html", "--encoder", "letters"
    textsim("topics", "rows.jsonl", "-o", "out.jsonl", *options)
    assert len({row["topic"] for row in read()}) == 2
    assert len({(row["topic"], row["label"]) for row in read()}) == 2
    assert loads == ["letters"]
    found = find_topics(spacy.blank("bg"), CATS + TEAS, count=2, encoder=Letters("кт"))
    assert found.topic_of.tolist() == [row["topic"] for row in read()]


def test_the_embedded_encoder_reads_only_a_sample_of_short_texts(nlp, many_texts, monkeypatch):
    seen, encode = [], JobEncoder.encode
    monkeypatch.setattr(
        JobEncoder, "encode", lambda *given: seen.extend(given[1]) or encode(*given)
    )
    monkeypatch.setattr("spacy_textsim.topics.finder.SAMPLE_SIZE", 200)
    find_topics(nlp, many_texts[:600], encoder="none")
    find_topics(nlp, [" ".join([text] * 20) for text in many_texts[:50]])
    list_keyphrases(nlp, many_texts[:50])
    assert not seen
    find_topics(nlp, many_texts[:600])
    assert len(seen) == 200


def test_a_phrase_gains_by_its_cosine_with_the_text(nlp):
    text = "The boiler in the kitchen leaks, and the tap, the window and the zip are broken."
    (usual,), encoder = list_keyphrases(nlp, [text]), Letters("z")
    (offered,) = make_ranker(nlp).extract([text])
    assert usual == [phrase.text for phrase in offered]
    (phrases,), (none,) = (list_keyphrases(nlp, [one], encoder) for one in (text, ""))
    assert "z" in phrases[0]
    assert "z" not in usual[0]
    assert (len(phrases), none) == (len(usual), [])


def test_embed_gives_the_tables_vectors_unless_asked(textsim, nlp, table):
    texts = ["green tea", "🙂", "a late parcel"]
    write("rows.jsonl", [{"text": text} for text in texts])
    textsim("embed", "rows.jsonl", "-o", "table.npy")
    textsim("embed", "rows.jsonl", "-o", "encoder.npy", "--encoder", "embedded")
    assert np.array_equal(np.load("table.npy"), table.encode(texts))
    assert np.array_equal(np.load("encoder.npy"), choose_encoder(nlp).encode(texts))


def test_an_index_and_a_classifier_outlive_the_models_folder(textsim, tmp_path):
    folder, texts = save_model(tmp_path / "tiny"), list(filter(None, TEXTS))
    add_onnx(tmp_path / "tiny")
    vectors = encode_with_library(folder, texts)
    write("rows.jsonl", [{"text": text, "label": "owls" in text.lower()} for text in texts])
    textsim("index", "rows.jsonl", "-o", "index", "--encoder", folder)
    textsim("train", "classes", "rows.jsonl", "-o", "model", "--encoder", folder)
    runs = [("search", "index", texts[0]), ("classify", "rows.jsonl", "--model", "model")]
    printed = [textsim(*run, "--encoder", folder) for run in runs]
    shutil.rmtree(folder)
    assert [textsim(*run) for run in runs] == printed
    textsim(*runs[0], "--ranking", "cosine", "-o", "out.jsonl")
    cosines = np.sort(vectors @ vectors[0])[::-1]
    assert [row["score"] for row in read()] == pytest.approx(cosines, abs=2e-4)
    for run in runs:
        with pytest.raises(TextsimError, match="not made with this encoder"):
            textsim(*run, "--encoder", "embedded")
