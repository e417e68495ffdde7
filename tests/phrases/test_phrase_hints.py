import numpy as np
import pytest

from spacy_textsim.nn.token_batch import TokenBatch
from spacy_textsim.phrases.tagger import neighbours
from spacy_textsim.phrases.tagger.hints import PhraseHints, describe_repeats

TEXTS = ["Heat pump or heat pump", "a heat pump", "heat pump noise", "rare word"]
GOLD = np.array([[0, 2], [3, 5], [6, 8], [11, 13]])


def read(nlp, texts):
    return TokenBatch(list(map(nlp.make_doc, texts)))


def test_the_memory_counts_texts_and_not_mentions(nlp):
    memory = PhraseHints.fit(read(nlp, TEXTS), GOLD).phrases
    assert sorted(memory.counts.tolist()) == [[1, 0], [2, 1]]
    tokens = read(nlp, ["my heat", "pump", "the HEAT pump"])
    rates = memory.describe(tokens.words, tokens.texts, None)[:, :, 0]
    assert np.argwhere(rates).tolist() == [[4, 1], [5, 3]]  # Begin and End, within one text


def test_a_training_text_does_not_see_its_own_labels(nlp):
    tokens = read(nlp, TEXTS)
    hints = PhraseHints.fit(tokens, GOLD)
    assert hints.describe(tokens)[11:, :15].any()
    assert not hints.describe(tokens, GOLD)[11:, :15].any()


def test_repeats_are_counted_within_a_text(nlp):
    tokens = read(nlp, ["networks of Network", "network"])
    counts = np.exp(describe_repeats(tokens.stems, tokens.lengths)[:, 2])
    assert counts == pytest.approx([2, 1, 2, 1])


def test_neighbours_are_counted_and_a_text_leaves_out_its_own(nlp, monkeypatch):
    monkeypatch.setattr(neighbours, "KEPT_SHARE", 1)
    texts = ["my heat pump", "", "the heat pump", "my heat", "heat pump"]
    tokens, gold = TokenBatch(list(map(nlp.make_doc, texts))), np.array([[1, 3], [4, 6], [7, 8]])
    memory = neighbours.NeighbourMemory.fit(tokens, gold)

    def count(token, gold=None):
        return np.expm1(2 * memory.describe(tokens, gold)[token]).round().reshape(3, 4).tolist()

    # "heat" by itself, in "my heat" and in "heat pump"
    assert count(1) == [[1, 2, 1, 0], [0, 2, 0, 0], [1, 0, 0, 2]]
    assert count(1, gold) == [[1, 1, 1, 0], [0, 1, 0, 0], [1, 0, 0, 1]]
