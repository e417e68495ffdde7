import numpy as np
import pytest
from thinc.api import fix_random_seed

from spacy_textsim.nn.table_embed import build_table_embed
from spacy_textsim.phrases.tagger.joint_rnn import build_joint_rnn
from spacy_textsim.phrases.tagger.measures import measure_joint_loss
from spacy_textsim.phrases.tagger.span_labels import label_tokens
from tests.gradients import differentiate

LABELS, LENGTHS = label_tokens([(0, 3), (4, 5)], 6), np.array([4, 0, 2])


@pytest.mark.parametrize("lengths", [None, LENGTHS])
def test_the_loss_has_its_gradient(lengths):
    logits = [np.random.default_rng(0).normal(size=(6, n)).astype(np.float32) for n in (2, 5)]
    _, gradients = measure_joint_loss(logits, LABELS, 0.3, lengths)
    for array, gradient in zip(logits, gradients, strict=True):
        expected = differentiate(
            lambda: measure_joint_loss(logits, LABELS, 0.3, lengths)[0].sum(), array, 1e-2
        )
        assert gradient == pytest.approx(expected, abs=1e-3)


def test_the_loss_follows_the_papers_formula():
    losses, _ = measure_joint_loss([np.zeros((6, 2)), np.zeros((6, 5))], LABELS, 0.3, None)
    assert losses == pytest.approx(0.3 * np.log(2) + 0.7 * np.log(5))


def test_both_heads_gradients_reach_the_embedding_through_the_window(nlp):
    fix_random_seed(0)
    embed = build_table_embed(4)
    embed.get_ref("table").vectorizer = nlp.get_pipe("sif_vectorizer")
    inputs = (
        list(map(nlp.make_doc, ["air heat pumps hum", "", "new boilers"])),
        np.ones((6, 1), "f"),
    )
    model = build_joint_rnn(embed, window=3, width=3).initialize(X=inputs)
    logits, backprop = model.begin_update(inputs)
    backprop([part.astype("f") for part in measure_joint_loss(logits, LABELS, 0.3, LENGTHS)[1]])
    expected = differentiate(
        lambda: measure_joint_loss(model.predict(inputs), LABELS, 0.3, LENGTHS)[0].sum(),
        embed.layers[-1].get_param("b"),
        1e-2,
    )
    assert embed.layers[-1].get_grad("b") == pytest.approx(expected, abs=1e-3)
