import numpy as np
import pytest
import spacy
from sklearn.linear_model import LogisticRegression

from spacy_textsim import TextsimError, compare
from spacy_textsim.nn.configs import choose_config
from spacy_textsim.pairs.encoder_opinion import fit_opinion, revise_logits
from spacy_textsim.pairs.training.labelled_pairs import LabelledPairs
from spacy_textsim.pairs.training.scorer import train_pairs
from spacy_textsim.vectors.job_encoder import choose_encoder
from tests.encoders import CATS, TEAS, Letters


@pytest.fixture(scope="module")
def judged(nlp, many_texts):
    """Pairs, the embedded encoder's cosines, and logits that know nothing of those."""
    pytest.importorskip("onnxruntime")
    sides, encoder = (many_texts[:600], many_texts[600:1200]), choose_encoder(nlp)
    cosines = np.einsum("ij,ij->i", *map(encoder.encode, sides))
    return encoder, sides, cosines, np.random.default_rng(0).normal(0, 2, (600, 2))


def draw_labels(logits):
    return (np.random.default_rng(1).logistic(size=len(logits)) < logits)[:, None].astype(float)


def test_doubtful_pairs_get_a_logistic_regression_on_logit_and_cosine(judged):
    encoder, sides, cosines, logits = judged
    targets = draw_labels(logits[:, 0] + (cosines - cosines.mean()) / cosines.std())
    revised, is_read = logits.copy(), np.abs(logits[:, 0]) < 3
    revise_logits(fit_opinion(encoder, logits, sides, targets), encoder, revised, sides)
    evidence = np.c_[logits[:, 0], cosines][is_read]
    reference = LogisticRegression(C=1e6).fit(evidence, targets[is_read, 0])
    assert revised[is_read, 0] == pytest.approx(reference.decision_function(evidence), abs=0.15)
    assert np.array_equal(revised[~is_read], logits[~is_read])


def test_the_embedded_encoder_is_left_out_where_it_adds_nothing(judged):
    encoder, sides, _, logits = judged
    # Each pair is there with both labels, so no cosine can tell them apart.
    twice, targets = [side * 2 for side in sides], np.repeat([[0.0], [1.0]], 600, axis=0)
    assert fit_opinion(encoder, np.zeros((1200, 2)), twice, targets) is None


def test_an_object_teaches_a_language_with_no_table(tmp_path):
    texts = CATS + TEAS
    pairs = [(one, other) for one in texts for other in texts if one < other]
    targets = np.array([[(one in CATS) == (other in CATS)] for one, other in pairs], "f")
    config, letters = choose_config(None, "paraphrase_fast.cfg", "bg"), Letters("ктae")
    config["training"].update(max_steps=1, eval_frequency=1)
    given = LabelledPairs(pairs, targets)
    train_pairs(config, given, given, lookalikes=False, encoder=letters).to_disk(tmp_path)
    nlp, new = spacy.load(tmp_path), [("бык", "рык"), ("бык", "быт")]
    with pytest.raises(TextsimError, match="needs that object again"):
        compare(nlp, new)
    nlp.get_pipe("sentence_encoder").use(letters)
    same, other = compare(nlp, new)
    assert same > 0.5 > other
