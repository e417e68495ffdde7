"""Larger pipelines that version 0.1.0 saved. These run if they are beside the checkout."""

import json
from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_textsim import Index, compare
from tests.stored.answers import roughly

RELEASED = Path(__file__).parents[3] / "shared" / "released"
RECORDS = {
    path.parent: json.loads(path.read_text("utf-8"))
    for path in sorted(RELEASED.glob("*/expected.json"))
}
STORED = [path for folder in RECORDS for path in sorted(folder.iterdir()) if path.is_dir()]
PIPELINES = [path for path in STORED if (path / "config.cfg").exists()]


@pytest.mark.parametrize("folder", PIPELINES, ids=lambda path: path.name)
def test_a_pipeline_gives_its_recorded_answers(folder):
    record, nlp = RECORDS[folder.parent], spacy.load(folder)
    docs = list(nlp.pipe(record["texts"]))
    answers = {
        "pipe_names": nlp.pipe_names,
        "vector_starts": [doc._.sif_vector[:4].tolist() for doc in docs],
        "cats": [doc.cats for doc in docs],
        "same": (compare(nlp, record["pairs"]) > 0.5).tolist(),
        "keyphrases": [[span.text for span in doc.spans["keyphrases"]] for doc in docs],
    }
    recorded = record[folder.name]
    assert {name: answers[name] for name in recorded} == roughly(recorded)


@pytest.mark.parametrize(
    "folder", [path for path in STORED if path not in PIPELINES], ids=lambda path: path.name
)
def test_an_index_holds_and_finds_its_recorded_texts(folder, nlp, table):
    recorded, index = RECORDS[folder.parent][folder.name], Index(nlp).from_disk(folder)
    for query in RECORDS[folder.parent]["texts"]:
        hits = index.search(query, k=len(index))
        assert {str(hit.id): hit.text for hit in hits} == recorded
        cosines = table.encode(list(recorded.values())) @ table.encode([query])[0]
        assert [hit.score for hit in hits] == pytest.approx(np.sort(cosines)[::-1], abs=1e-5)
