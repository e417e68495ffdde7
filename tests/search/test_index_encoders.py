from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_textsim import Index, TextsimError
from spacy_textsim.search import encoding, index
from spacy_textsim.vectors import job_encoder
from spacy_textsim.vectors.job_encoder import JobEncoder, choose_encoder
from tests.encoders import CATS, TEAS, Letters

pytest.importorskip("onnxruntime")

QUERIES = ["money back", "the app is slow", "parcel"]


def make(nlp, texts, encoder=None):
    made = Index(nlp, encoder=encoder)
    made.add(texts)
    return made


def test_the_embedded_encoder_orders_the_tables_best_hits(nlp, table, tickets, monkeypatch):
    monkeypatch.setattr(encoding, "HITS_AT_ONCE", 40)
    texts, encode = list(dict.fromkeys(tickets)), choose_encoder(nlp).encode
    for query, hits in zip(QUERIES, make(nlp, texts).search(QUERIES), strict=True):
        first, second = (one(texts) @ one([query])[0] for one in (table.encode, encode))
        listed = np.argsort(-first)[:30]
        means = (first + second) / 2
        assert [hit.score for hit in hits] == pytest.approx(
            np.sort(means[listed])[:-6:-1], abs=1e-5
        )
        assert [hit.score for hit in hits] == pytest.approx(
            means[[hit.id for hit in hits]], abs=1e-5
        )


def test_it_reads_no_other_text_and_each_hit_once(nlp, many_texts, monkeypatch):
    seen, encode = [], JobEncoder.encode
    monkeypatch.setattr(
        JobEncoder, "encode", lambda *given: seen.extend(given[1]) or encode(*given)
    )
    made = make(nlp, many_texts)
    assert made.search("money back") == made.search("money back")
    assert len(seen) == 31


@pytest.mark.parametrize("encoder", [None, "none"])
def test_a_saved_index_reads_what_it_was_saved_with(encoder, nlp, tickets, tmp_path):
    made = make(nlp, tickets, encoder)
    made.to_disk(tmp_path)
    assert Index(nlp).from_disk(tmp_path).search(QUERIES) == made.search(QUERIES)
    with pytest.raises(TextsimError, match="not made with this encoder"):
        Index(nlp, encoder=Letters()).from_disk(tmp_path)


def test_after_an_upgrade_of_the_encoder_the_user_chooses(nlp, tickets, tmp_path, monkeypatch):
    make(nlp, tickets).to_disk(tmp_path)
    monkeypatch.setattr(JobEncoder, "fingerprint", "upgraded")
    with pytest.raises(TextsimError, match="--encoder embedded or none"):
        Index(nlp).from_disk(tmp_path)
    for encoder in ("embedded", "none"):
        opened = Index(nlp, encoder=encoder).from_disk(tmp_path)
        assert opened.search(QUERIES) == make(nlp, tickets, encoder).search(QUERIES)


def test_without_onnxruntime_the_table_stands_in(nlp, tickets, tmp_path, monkeypatch):
    make(nlp, tickets).to_disk(tmp_path)
    monkeypatch.setattr(job_encoder, "find_spec", lambda name: None)
    expected = make(nlp, tickets, "none").search(QUERIES)
    assert Index(nlp).from_disk(tmp_path).search(QUERIES) == expected


def test_an_index_of_format_1_borrows_nothing_from_a_new_pipeline(tmp_path):
    stored = Path(__file__).parents[1] / "stored" / "format1"
    old, new = spacy.load(stored / "english"), spacy.blank("en")
    new.add_pipe("sif_vectorizer").table = old.get_pipe("sif_vectorizer").table
    before, opened = (Index(nlp).from_disk(stored / "index") for nlp in (old, new))
    opened.to_disk(tmp_path)
    assert opened.search(QUERIES) == before.search(QUERIES)
    assert Index(new).from_disk(tmp_path).search(QUERIES) == before.search(QUERIES)


def test_an_object_needs_no_table_and_is_asked_for_again(tmp_path):
    nlp, letters = spacy.blank("bg"), Letters("ктae")
    made = make(nlp, CATS, letters)
    made.add(TEAS)
    made.remove([0])
    assert {hit.text for hit in made.search("т", k=12)} == set(TEAS)
    made.to_disk(tmp_path)
    again = Letters("ктae")
    assert Index(nlp, encoder=again).from_disk(tmp_path).search("т") == made.search("т")
    assert not set(again.seen) & set(TEAS)
    with pytest.raises(TextsimError, match="other vectors"):
        Index(nlp, encoder=Letters("ктou")).from_disk(tmp_path)
    english = spacy.blank("en")
    english.add_pipe("sif_vectorizer")
    with pytest.raises(TextsimError, match="needs that object again"):
        Index(english).from_disk(tmp_path).search("т")


def test_the_table_does_not_use_a_named_encoders_cells(nlp, many_texts, tmp_path, monkeypatch):
    monkeypatch.setattr(index, "MIN_APPROXIMATE_ROWS", 1000)
    make(nlp, many_texts, Letters("aeioustn")).to_disk(tmp_path)
    opened = Index(nlp, encoder="none").from_disk(tmp_path)
    assert opened.search(QUERIES) == make(nlp, many_texts, "none").search(QUERIES)
