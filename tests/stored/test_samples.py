"""Version 0.1.0 saved the samples in format1/ and recorded their answers. Never save over them.

They hold every component and architecture, at tiny sizes, on tables of random vectors.
"""

import hashlib
import json
from dataclasses import asdict, replace
from pathlib import Path

import pytest
import spacy
from spacy.training import Example

from spacy_textsim import Index, join_pair
from spacy_textsim.pairs import architectures
from spacy_textsim.pairs.layers import alignment
from spacy_textsim.phrases.ranker.roles import _load_weights
from spacy_textsim.text import lexicon
from tests.stored.answers import read_answers, roughly

SAMPLES = Path(__file__).parent / "format1"
ANSWERS = json.loads((SAMPLES / "answers.json").read_text("utf-8"))
PIPELINES = [name for name in ANSWERS if name != "index"]


def load(name):
    if name == "transformer":
        pytest.importorskip("spacy_transformers")
    return spacy.load(SAMPLES / name)


def answer(nlp, name):
    return {text: read_answers(nlp(text)) for text in ANSWERS[name]}


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


@pytest.mark.parametrize("name", PIPELINES)
def test_a_pipeline_gives_its_recorded_answers_also_once_saved_again(name, tmp_path):
    load(name).to_disk(tmp_path)
    assert answer(load(name), name) == roughly(ANSWERS[name])
    assert answer(spacy.load(tmp_path), name) == roughly(ANSWERS[name])


def test_the_index_gives_its_recorded_hits():
    index = Index(load("english")).from_disk(SAMPLES / "index")
    hits = {query: list(map(list, index.search(query, k=3))) for query in ANSWERS["index"]}
    assert hits == roughly(ANSWERS["index"])
    assert len(index) == 11
    assert index.add(["One more"]) == [6]


@pytest.mark.parametrize(
    ("lang", "lists", "roles"),
    [
        ("en", "0e2d433cf73ec06a", "f09d5cb4fa9ebc5a"),
        ("ru", "eb1e4ddd1339fdfd", "5ef67ac0ceb4f7ea"),
        ("zh", "35aae92c8cac37c8", "cee327d865e61441"),
    ],
)
def test_the_packages_files_that_stored_models_read_are_unchanged(lang, lists, roles):
    """Before you change one, keep a copy of it for the models that were saved without it."""
    given = {name: v for name, v in asdict(lexicon.load_first_lexicon(lang)).items() if v}
    assert digest(json.dumps(given, sort_keys=True).encode()) == lists
    assert digest(_load_weights(lang).tobytes()) == roles


def test_the_embedded_table_is_the_one_that_stored_indexes_name(table):
    assert table.fingerprint == "832cf2129ee191c5"


def test_a_scorer_keeps_the_word_lists_that_its_features_were_trained_on(monkeypatch, tmp_path):
    def train():
        nlp = spacy.blank("en")
        nlp.add_pipe("sif_vectorizer")
        model = {
            "@architectures": "spacy-textsim.PairSVM.v1",
            "features": {"@misc": "spacy-textsim.AlignmentFeatures.v1"},
        }
        nlp.add_pipe("paraphrase_scorer", config={"model": model})
        nlp.initialize(lambda: examples)
        return nlp

    def score(nlp):
        return nlp.get_pipe("paraphrase_scorer").compare(*zip(*pairs, strict=True)).tolist()

    labels = {"rise": 1, "grow": 1, "do not rise": 0, "never grow": 0, "fall": 0}
    pairs = [("The prices of tea will rise", f"The prices of tea {end}") for end in labels]
    examples = [
        Example.from_dict(spacy.blank("en")(join_pair(*pair)), {"cats": {"PARAPHRASE": label}})
        for pair, label in zip(pairs, labels.values(), strict=True)
    ]
    trained = train()
    trained.to_disk(tmp_path)
    scores = score(trained)

    changed = replace(lexicon.load_lexicon("en"), negations="", opposites=[], synonyms=[])
    monkeypatch.setattr(alignment, "load_lexicon", lambda lang: changed)
    monkeypatch.setattr(architectures, "load_first_lexicon", lambda lang: changed)
    assert score(train()) != scores
    assert score(spacy.load(tmp_path)) == scores
