import sys

import pytest
import spacy

from spacy_textsim import TextsimError, join_pair
from spacy_textsim.pairs.glazkova import natasha_annotator

TEXT = "Иван Петров купил в Казани 3 мая 2020 года дом за 5 млн рублей"


@pytest.fixture(scope="module")
def nlp():
    pytest.importorskip("natasha")
    nlp = spacy.blank("ru")
    nlp.add_pipe("natasha_annotator")
    return nlp


def describe(tokens):
    return [(token.pos_, token.lemma_, token.ent_type_) for token in tokens]


def test_tags_lemmas_and_entities(nlp):
    doc = nlp(TEXT)
    assert describe(doc[2:5]) == [
        ("VERB", "купить", ""),
        ("ADP", "в", ""),
        ("PROPN", "казань", "LOC"),
    ]
    assert {entity.label_: entity.text for entity in doc.ents} == {
        "PER": "Иван Петров",
        "LOC": "Казани",
        "MONEY": "5 млн рублей",
        "DATE": "3 мая 2020 года",
    }


def test_a_side_of_a_pair_is_annotated_as_if_alone(nlp):
    alone = nlp(TEXT)
    assert describe(nlp(join_pair("Выступил Сергей", TEXT))[-len(alone) :]) == describe(alone)


def test_existing_annotations_are_kept(nlp):
    doc = nlp.make_doc(TEXT)
    doc.ents = [doc.char_span(0, 4, "MINE")]
    assert [entity.label_ for entity in nlp(doc).ents] == ["MINE"]
    assert doc[2].pos_ == "VERB"


@pytest.mark.parametrize("text", [" \n", "🙂", "?!", "a\u200b", join_pair("", ""), "дом 5 " * 80])
def test_odd_texts_are_tagged_throughout(nlp, text):
    assert nlp(text).has_annotation("POS", require_complete=True)


def test_errors_name_the_cause(monkeypatch):
    with pytest.raises(TextsimError, match="reads Russian"):
        spacy.blank("en").add_pipe("natasha_annotator")
    monkeypatch.setitem(sys.modules, "natasha", None)
    with pytest.raises(TextsimError, match="'ru' extra"):
        natasha_annotator.load_tools.__wrapped__()
