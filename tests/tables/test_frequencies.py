import numpy as np
import pytest
import spacy
import wordfreq

from spacy_textsim import TextsimError
from spacy_textsim.expansion.speller import get_speller
from spacy_textsim.tables.frequencies import load_wordfreq, load_wordfreq_if_any
from spacy_textsim.tables.word_vectors import make_splitter
from spacy_textsim.vectors.distillation.vocabulary import estimate_word_shares


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("de", ["straße", "groß", "dass", "haus"]),
        ("el", ["της", "τησ", "τους", "και"]),
        ("sr", ["је", "je", "године"]),
        ("ro", ["şi", "și"]),
        ("tr", ["İçin", "bir"]),
    ],
)
def test_a_words_weight_follows_wordfreqs_own_lookup(lang, words):
    nlp = spacy.blank(lang)
    for word, row in zip(words, np.eye(len(words), dtype=np.float32), strict=True):
        nlp.vocab.set_vector(word, row)
    config = {"table": "vocab", "smoothing": 1e-4}
    table = nlp.add_pipe("sif_vectorizer", config=config).table
    rows = [table.splitter.split([word]).ids.item() for word in words]
    shares = 1e-4 / table.weights[rows] - 1e-4
    expected = np.array([wordfreq.word_frequency(word, lang) for word in words])
    # A word also counts inside entries such as "haus's".
    assert shares == pytest.approx(expected / sum(load_wordfreq(lang).values()), rel=0.05)


@pytest.mark.parametrize("lang", ["af", "hy", "eu", "lb", "xx"])
def test_no_other_language_stands_in(lang):
    with pytest.raises(TextsimError, match=f"no list for the language '{lang}'"):
        load_wordfreq(lang)
    assert not load_wordfreq_if_any(lang)


def test_the_speller_and_a_distilled_vocabulary_know_folded_words():
    assert get_speller(make_splitter([], "de"), "de").correct("straße") == "straße"
    assert estimate_word_shares([], "el")["της"] > 0.005


def test_a_filter_weighs_folded_words():
    nlp = spacy.blank("de")
    nlp.vocab.set_vector("groß", np.array([1, 0], np.float32))
    nlp.vocab.set_vector("gross", np.array([0, 1], np.float32))
    table = nlp.add_pipe("sif_vectorizer", config={"table": "vocab"}).table
    word_filter = nlp.add_pipe("variance_word_filter", config={"frequencies": "wordfreq"})
    scores = word_filter.fit(["groß", "gross"] * 10, ["a", "b"] * 10).scores
    weights = scores.variance_weights[scores.rank(table.splitter.split(["groß", "gross"]))]
    assert weights[0] == pytest.approx(weights[1], rel=0.01)
