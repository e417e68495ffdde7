import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_textsim import Index
from spacy_textsim.search import segment

pytest.importorskip("onnxruntime")


def make(nlp, texts, **settings):
    index = Index(nlp, **settings)
    index.add(texts)
    return index


@pytest.fixture(scope="module")
def index(nlp, tickets):
    return make(nlp, tickets)


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("pattern", ["ORD-10{}", "INV-2024-000{}", "KX{}b"])
def test_a_code_matches_however_it_is_written(nlp, tickets, pattern, is_large, monkeypatch):
    if is_large:
        monkeypatch.setattr(segment, "MIN_APPROXIMATE_ROWS", 100)
        monkeypatch.setattr(segment, "PROBES", 2)
        monkeypatch.setattr(segment, "MAX_BLOCK_ROWS", 100)
        monkeypatch.setattr(segment, "_ROWS_PER_GROUP", 100)
    codes = [pattern.format(number) for number in range(200, 500)]
    index = make(nlp, [f"Order {code} is late" for code in codes] + tickets[:30])
    for write in (
        lambda code: code.lower().replace("-", ""),
        lambda code: code.replace("-", " "),
        lambda code: f"{code[:-2]}-{code[-2:]}",
        lambda code: f"where is my parcel {code.replace('-', '')}?",
    ):
        found = index.search(list(map(write, codes[::10])), 1)
        assert [hit.id for [hit] in found] == list(range(0, 300, 10))


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("refnud", "refund"),
        ("subscripton canceled", "subscription"),
        ("Pacrel", "parcel"),
        ("billed two times", "charged twice"),
        ("billed 2 times", "charged twice"),
    ],
)
def test_typos_and_small_numbers_do_not_hide_the_subject(index, query, words):
    assert words in index.search(query, 1)[0].text


def test_an_amount_is_no_code(nlp, tickets):
    index = make(nlp, ["The kettle boils in 10mins", "Nobody answers the phone", *tickets[:30]])
    assert index.search("no one answered my phone call for 10 mins", 1)[0].id == 1


def test_a_rare_word_counts_for_more_than_a_common_one(nlp):
    texts = ["Zorblat is down", "Quenx is down"]
    for rare, common in (texts, texts[::-1]):
        others = [f"{common.split()[0]} report {number}" for number in range(50)]
        hits = make(nlp, texts + others).search("Zorblat Quenx down", 1)
        assert hits[0].text == rare


@settings(max_examples=30)
@given(st.lists(st.text(max_size=30), min_size=1, max_size=5), st.text(max_size=30), st.booleans())
def test_scores_are_ordered_and_within_bounds(nlp, texts, query, rerank):
    hits = make(nlp, texts, encoder="none").search(query, 9, rerank=rerank)
    scores = [hit.score for hit in hits]
    assert sorted(hit.id for hit in hits) == list(range(len(texts)))
    assert scores == sorted(scores, reverse=True)
    assert all(-1 <= score <= 1 for score in scores)


def test_a_text_scores_1_against_itself(index, tickets):
    texts = list(filter(str.strip, tickets))
    assert [hit.score for [hit] in index.search(texts, 1)] == pytest.approx([1] * len(texts), 1e-4)


def test_scores_depend_neither_on_k_nor_on_the_other_queries(index, tickets):
    queries = ["money back", "order 48213", "pacrel", ""]
    for query, hits in zip(queries, index.search(queries, len(tickets)), strict=True):
        scores = np.array([hit.score for hit in hits])
        assert [hit.score for hit in index.search(query, 3)] == pytest.approx(scores[:3], abs=1e-5)
        assert len(index.search(query, 999, min_score=0.2)) == np.sum(scores >= 0.2)


@pytest.mark.parametrize("encoder", [None, "none"])
def test_reranking_reads_word_order(nlp, encoder):
    texts = ["Flights from Rome to Oslo", "Flights from Oslo to Rome", "Cheap tea"]
    queries = ["flights from Oslo to Rome, please", "Oslo to Rome", "fly from Rome to Oslo"]
    found = make(nlp, texts, encoder=encoder).search(queries, 2, rerank=True)
    assert [[hit.id for hit in hits] for hits in found] == [[1, 0], [1, 0], [0, 1]]


def test_reranking_lifts_the_same_product(nlp):
    texts = ["Black Norvik KX-200 kettle, 1.7 l", "Norvik kettle TS410 black", "Orla toaster T2000"]
    index = make(nlp, texts)
    before, after = (index.search("Norvik kettle KX200", rerank=one) for one in (False, True))
    assert [hit.id for hit in after] == [0, 1, 2]
    assert after[0].score - after[1].score > before[0].score - before[1].score


def test_wrapping_is_learned_saved_and_taken_off_queries_too(nlp, tickets, tmp_path):
    footer = "\n\nNorvik Outdoor, Harbour Road, Bergen | Every tent comes with a lifetime promise"
    texts = [text + footer for text in dict.fromkeys(tickets) if text.strip()]
    make(nlp, texts).to_disk(tmp_path)
    opened = Index(nlp).from_disk(tmp_path)
    hits = opened.search(f"<p>money back</p>{footer}")
    assert hits == opened.search("money back")
    assert hits[0].text in texts
    raw = Index(nlp, raw=True).from_disk(tmp_path)
    assert raw.search(footer)[0].score > raw.search("money back")[-1].score
    assert raw.search(f"money back{footer}") != raw.search("money back")
