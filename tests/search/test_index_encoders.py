from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_textsim import Index, TextsimError
from spacy_textsim.search import segment
from spacy_textsim.search.index_file import read_index, write_index
from spacy_textsim.vectors import job_encoder
from spacy_textsim.vectors.job_encoder import JobEncoder, choose_encoder
from tests.encoders import CATS, TEAS, Letters

pytest.importorskip("onnxruntime")

QUERIES = ["money back", "the app is slow", "parcel"]
STORED = Path(__file__).parents[1] / "stored" / "format1"


def make(nlp, texts, encoder=None, **settings):
    made = Index(nlp, encoder=encoder, **settings)
    made.add(texts)
    return made


def test_the_plain_cosine_is_the_encoders(nlp, tickets):
    encode = choose_encoder(nlp).encode
    hits = make(nlp, tickets, ranking="cosine", raw=True).search(QUERIES[0], 9)
    cosines = np.sort(encode(tickets) @ encode(QUERIES[:1])[0])[::-1]
    assert [hit.score for hit in hits] == pytest.approx(cosines[:9], abs=1e-5)


def test_each_text_is_encoded_once(nlp, tickets, tmp_path, monkeypatch):
    make(nlp, tickets).to_disk(tmp_path)
    seen, encode = [], JobEncoder.encode
    monkeypatch.setattr(
        JobEncoder, "encode", lambda *given: seen.extend(given[1]) or encode(*given)
    )
    opened = Index(nlp).from_disk(tmp_path)
    opened.update(["Green tea", *tickets[1:]], range(len(tickets)))
    opened.search("money back", rerank=True)
    opened.to_disk(tmp_path)
    assert seen == ["Green tea", "money back"]


def test_a_blank_pipeline_borrows_the_embedded_model(nlp, tickets):
    blank = spacy.blank("en")
    found = make(blank, tickets).search(QUERIES, rerank=True)
    assert found == make(nlp, tickets).search(QUERIES, rerank=True)
    assert blank.pipe_names == []


@pytest.mark.parametrize("encoder", [None, "none"])
def test_a_saved_index_reads_what_it_was_saved_with(encoder, nlp, tickets, tmp_path):
    made = make(nlp, tickets, encoder)
    made.to_disk(tmp_path)
    assert Index(nlp).from_disk(tmp_path).search(QUERIES) == made.search(QUERIES)
    with pytest.raises(TextsimError, match="not made with this encoder"):
        Index(nlp, encoder=Letters()).from_disk(tmp_path)


@pytest.mark.parametrize("part", ["table", "encoder"])
def test_after_an_upgrade_the_texts_are_encoded_again(nlp, tickets, tmp_path, part, caplog):
    made = make(nlp, tickets)
    made.to_disk(tmp_path)
    settings, arrays, _ = read_index(tmp_path)
    arrays["vectors"] = -arrays["vectors"]
    write_index(tmp_path, settings | {part: "earlier"}, arrays, None)
    assert Index(nlp).from_disk(tmp_path).search(QUERIES) == made.search(QUERIES)
    assert "encoded again" in caplog.text
    write_index(tmp_path, settings | {part: "another", "is_embedded": False}, arrays, None)
    with pytest.raises(TextsimError, match=f"another {part}"):
        Index(nlp).from_disk(tmp_path)


def test_an_index_of_format_1_opens_whole_under_another_table(nlp, table):
    old = Index(spacy.load(STORED / "english")).from_disk(STORED / "index")
    opened = Index(nlp).from_disk(STORED / "index")
    assert (opened.ids, opened.texts) == (old.ids, old.texts)
    cosines = table.encode(old.texts) @ table.encode(QUERIES[:1])[0]
    assert opened.search(QUERIES[0], 1)[0].score == pytest.approx(cosines.max(), abs=1e-5)
    upgraded = Index(nlp, encoder="embedded", ranking="joined").from_disk(STORED / "index")
    fresh = Index(nlp, raw=True)
    fresh.add(old.texts, old.ids)
    assert upgraded.search(QUERIES) == fresh.search(QUERIES)


def test_without_onnxruntime_the_table_stands_in(nlp, tickets, tmp_path, monkeypatch):
    make(nlp, tickets).to_disk(tmp_path)
    monkeypatch.setattr(job_encoder, "find_spec", lambda name: None)
    expected = make(nlp, tickets, "none").search(QUERIES)
    assert Index(nlp).from_disk(tmp_path).search(QUERIES) == expected


def test_an_index_of_format_1_borrows_nothing_from_a_new_pipeline(tmp_path):
    old, new = spacy.load(STORED / "english"), spacy.blank("en")
    new.add_pipe("sif_vectorizer").table = old.get_pipe("sif_vectorizer").table
    before, opened = (Index(nlp).from_disk(STORED / "index") for nlp in (old, new))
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
    monkeypatch.setattr(segment, "MIN_APPROXIMATE_ROWS", 1000)
    make(nlp, many_texts, Letters("aeioustn")).to_disk(tmp_path)
    opened = Index(nlp, encoder="none").from_disk(tmp_path)
    assert opened.search(QUERIES) == make(nlp, many_texts, "none").search(QUERIES)
