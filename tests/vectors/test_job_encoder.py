from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_textsim import TextsimError
from spacy_textsim.vectors import job_encoder
from spacy_textsim.vectors.job_encoder import choose_encoder
from tests.encoders import Letters

FORMAT1 = Path(__file__).parents[1] / "stored" / "format1"


def test_english_borrows_the_embedded_encoder_and_stays_unchanged(nlp):
    pytest.importorskip("onnxruntime")
    chosen, own = choose_encoder(nlp), spacy.blank("en").add_pipe("sentence_encoder")
    assert not chosen.is_named
    assert np.array_equal(chosen.encode(["green tea", ""]), own.encode(["green tea", ""]))
    assert "sentence_encoder" not in nlp.component_names


def test_the_table_stands_alone(nlp, monkeypatch):
    assert choose_encoder(nlp, "none") is None
    assert choose_encoder(spacy.blank("de")) is None
    monkeypatch.setattr(job_encoder, "find_spec", lambda name: None)
    assert choose_encoder(nlp) is None


def test_only_a_pipeline_of_format_1_does_not_borrow(tmp_path, monkeypatch):
    monkeypatch.setattr(job_encoder, "find_spec", lambda name: True)
    old, new = spacy.load(FORMAT1 / "english"), spacy.blank("en")
    new.add_pipe("sif_vectorizer").table = old.get_pipe("sif_vectorizer").table
    old.to_disk(tmp_path / "old")
    new.to_disk(tmp_path / "new")
    assert choose_encoder(old) is None
    assert choose_encoder(spacy.load(tmp_path / "old")) is None
    assert choose_encoder(old, "embedded") is not None
    assert choose_encoder(spacy.load(tmp_path / "new")) is not None


def test_a_name_is_loaded_at_the_first_text(nlp, tmp_path):
    chosen = choose_encoder(nlp, tmp_path)
    assert chosen.is_named
    with pytest.raises(TextsimError, match="Cannot load"):
        chosen.encode(["tea"])


def test_a_saved_pipeline_takes_its_object_again(tmp_path):
    nlp = spacy.blank("de")
    nlp.add_pipe("sentence_encoder").use(Letters("ab"))
    assert choose_encoder(nlp).is_named
    assert choose_encoder(nlp, "sentence_encoder") == choose_encoder(nlp)
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    with pytest.raises(TextsimError, match="needs that object again"):
        choose_encoder(nlp).encode(["a"])
    with pytest.raises(TextsimError, match="other vectors"):
        choose_encoder(nlp, Letters("xe"))
    assert choose_encoder(nlp, Letters("ab")).encode(["aa"]).tolist() == [[1, 0]]
