import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_textsim.pairs.docs import ANNOTATIONS, Pairs
from spacy_textsim.pairs.glazkova.features import BINARY_NAMES, QUANTITY_NAMES, PaperFeatures
from spacy_textsim.tables.word_vectors import build_word_table

VOCAB = spacy.blank("en").vocab
TABLE = build_word_table(["cat", "cats", "sees", "left"], np.eye(4, dtype=np.float32), "en")


def make_span(text):
    """Tokens are written form/lemma/tag/entity."""
    rows = [token.split("/") for token in text.split()]
    words, lemmas, tags, entities = map(list, zip(*rows, strict=True))
    return Doc(VOCAB, words, lemmas=lemmas, pos=tags, ents=entities)[:]


FIRST = make_span(
    "Ann/Ann/PROPN/B-PERSON sees/see/VERB/O 2/2/NUM/O cats/cat/NOUN/O Oslo/Oslo/PROPN/B-GPE "
    "BBC/BBC/PROPN/O ././PUNCT/O"
)
SECOND = make_span(
    "Anns/Ann/PROPN/B-PER sees/see/VERB/O 3/3/NUM/O cat/cat/NOUN/O Oslo/Oslo/PROPN/B-LOC "
    "Rome/Rome/PROPN/B-LOC May/May/PROPN/B-DATE"
)


def measure(first, second, annotations=ANNOTATIONS):
    pairs = Pairs([first.text], [second.text], "en", TABLE, [(first, second)], annotations)
    values = dict(zip([*BINARY_NAMES, *QUANTITY_NAMES], PaperFeatures()(pairs)[0], strict=True))
    return {name: float(value) for name, value in values.items() if value}


def test_every_feature_of_an_annotated_pair():
    present = ["same places", "different places", "same persons", "one-sided dates"]
    present += ["one-sided abbreviations", "different numbers", "length difference"]
    shares = {"shared forms": 4 / 13, "shared lemmas": 8 / 13}
    distances = {"distance of all words": 0.5, "distance of nouns": 1}
    expected = {**dict.fromkeys(present, 1), **shares, **distances}
    assert measure(FIRST, SECOND) == pytest.approx(expected)
    assert measure(SECOND, FIRST) == measure(FIRST, SECOND)


def test_annotations_that_the_model_was_not_trained_with_are_ignored():
    present = ["one-sided abbreviations", "different numbers", "length difference"]
    shares = {"shared forms": 4 / 13, "shared lemmas": 4 / 13, "distance of all words": 0.5}
    assert measure(FIRST, SECOND, ()) == pytest.approx({**dict.fromkeys(present, 1), **shares})


def test_empty_texts_have_no_features():
    assert measure(FIRST[:0], SECOND[:0]) == {}
