"""The sample holds its terms as hashes. Never save over it: other terms need a new format."""

import json
from pathlib import Path

import pytest
import spacy

from spacy_textsim import Index
from tests.stored.answers import roughly

pytest.importorskip("onnxruntime")

HERE = Path(__file__).parent


def test_a_stored_index_gives_its_recorded_hits():
    nlp = spacy.load(HERE.parent / "stored" / "format2" / "encoders")
    index = Index(nlp).from_disk(HERE / "stored" / "index")
    answers = json.loads((HERE / "stored" / "answers.json").read_text("utf-8"))
    hits = {query: [[*hit, hit.fields] for hit in index.search(query, 2)] for query in answers}
    assert hits == roughly(answers)
