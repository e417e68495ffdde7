"""The samples in format2/ hold what reads an encoder, with their answers. Never save over them.

A classifier, `topics` and `index` read a distilled encoder, and a scorer and `named_index` a named
one. Both encoders are tiny, with random weights. Of the topics, one each is renamed, merged and
discarded.
"""

import json
from pathlib import Path

import pytest
import spacy

from spacy_textsim import Index
from tests.stored.answers import read_answers, roughly

pytest.importorskip("onnxruntime")

SAMPLES = Path(__file__).parent / "format2"
ANSWERS = json.loads((SAMPLES / "answers.json").read_text("utf-8"))


def test_the_pipeline_gives_its_recorded_answers_also_once_saved_again(tmp_path):
    spacy.load(SAMPLES / "encoders").to_disk(tmp_path)
    for nlp in map(spacy.load, (SAMPLES / "encoders", tmp_path)):
        answers = {text: read_answers(nlp(text)) for text in ANSWERS["encoders"]}
        assert answers == roughly(ANSWERS["encoders"])


@pytest.mark.parametrize("name", ["index", "named_index"])
def test_an_index_gives_its_recorded_hits(name):
    index = Index(spacy.load(SAMPLES / "encoders")).from_disk(SAMPLES / name)
    hits = {query: list(map(list, index.search(query, k=3))) for query in ANSWERS[name]}
    assert hits == roughly(ANSWERS[name])


def test_saved_topics_give_their_recorded_answers_also_once_saved_again(tmp_path):
    spacy.load(SAMPLES / "topics").to_disk(tmp_path)
    for nlp in map(spacy.load, (SAMPLES / "topics", tmp_path)):
        for text, recorded in ANSWERS["topics"].items():
            doc = nlp(text)
            answers = {name: doc._.get(name) for name in recorded}
            assert answers == pytest.approx(recorded, abs=2e-3)  # A fit has three decimals.
