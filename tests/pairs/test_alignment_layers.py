import numpy as np
import pytest
from thinc.api import fix_random_seed

from spacy_textsim.pairs.architectures import build_alignment_scorer
from spacy_textsim.pairs.docs import Pairs
from tests.gradients import differentiate


@pytest.fixture
def model_and_pairs(table, tickets):
    fix_random_seed(0)
    pairs = Pairs([*tickets[:3], "same", ""], [*tickets[8:11], "same", "word"], "en", table)
    model = build_alignment_scorer(width=4, word_width=2)
    model.initialize(X=pairs)
    return model, pairs


def test_gradients_match_central_differences(model_and_pairs):
    model, pairs = model_and_pairs
    parameters = [(node, name) for node in model.walk() for name in node.param_names]
    rng = np.random.default_rng(0)
    for node, name in parameters:
        node.set_param(name, rng.normal(0, 0.3, node.get_param(name).shape))
    weights = rng.normal(size=(len(pairs), 2))
    model.begin_update(pairs)[1](weights)
    for node, name in parameters:
        expected = differentiate(
            lambda: np.sum(model.begin_update(pairs)[0] * weights), node.get_param(name)
        )
        assert node.get_grad(name) == pytest.approx(expected, abs=1e-5)


def test_the_compiled_prediction_equals_the_training_pass(model_and_pairs):
    model, pairs = model_and_pairs
    assert model.predict(pairs) == pytest.approx(model.begin_update(pairs)[0], abs=1e-5)
