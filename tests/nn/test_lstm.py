import numpy as np
import pytest
from thinc.api import Ragged, fix_random_seed

from spacy_textsim.nn.lstm import lstm
from tests.gradients import differentiate

LENGTHS = np.array([3, 0, 5, 1, 0], np.int32)


def make_layer(bidirectional, gated=True):
    """In float64, so that finite differences are exact enough."""
    fix_random_seed(0)
    model = lstm(3, bidirectional=bidirectional, nI=4, gated=gated).initialize()
    for name in model.param_names:
        model.set_param(name, model.get_param(name).astype(float))
    return model, np.random.default_rng(0).normal(size=(LENGTHS.sum(), 4))


def read_alone(model, inputs):
    return model.predict(Ragged(inputs, np.array([len(inputs)], np.int32))).dataXd


@pytest.mark.parametrize("gated", [False, True])
@pytest.mark.parametrize("bidirectional", [False, True])
def test_gradients_match_finite_differences(bidirectional, gated):
    model, inputs = make_layer(bidirectional, gated)
    outputs, backprop = model.begin_update(Ragged(inputs, LENGTHS))
    weights = np.random.default_rng(1).normal(size=outputs.dataXd.shape)
    checks = [(inputs, backprop(Ragged(weights, LENGTHS)).dataXd)]
    checks += [(model.get_param(name), model.get_grad(name)) for name in model.param_names]
    for array, gradient in checks:
        expected = differentiate(
            lambda: (model.predict(Ragged(inputs, LENGTHS)).dataXd * weights).sum(), array
        )
        assert gradient == pytest.approx(expected, abs=1e-6)


def test_each_direction_follows_the_formula():
    model, inputs = make_layer(True)
    outputs = read_alone(model, inputs)
    for way, order in enumerate([range(len(inputs)), reversed(range(len(inputs)))]):
        W, U, b = (model.get_param(name)[way] for name in "WUb")
        h = c = np.zeros(3)
        for token in order:
            *gates, candidate = np.split(inputs[token] @ W + h @ U + b, 4)
            i, f, o = 1 / (1 + np.exp(-np.array(gates)))
            c = f * c + i * np.tanh(candidate)
            h = o * np.tanh(c)
            assert outputs[token, 3 * way : 3 * way + 3] == pytest.approx(h)


@pytest.mark.parametrize("scale", [1, 8, 1e20])
def test_the_plain_cell_follows_the_formula(scale):
    model, inputs = make_layer(False, gated=False)
    W, U, b = (model.get_param(name)[0] for name in "WUb")
    h = np.zeros(3)
    for row, output in zip(scale * inputs, read_alone(model, scale * inputs), strict=True):
        h = 0.5 + 0.5 * np.tanh((row @ W + h @ U + b) / 2)
        assert output == pytest.approx(h, abs=1e-7)


@pytest.mark.parametrize("gated", [False, True])
def test_a_sequence_has_the_same_bits_in_any_batch(gated):
    model = lstm(37, bidirectional=True, nI=45, gated=gated).initialize()
    inputs = np.random.default_rng(0).normal(size=(LENGTHS.sum(), 45)).astype(np.float32)
    alone = [read_alone(model, part) for part in np.split(inputs, np.cumsum(LENGTHS)[:-1])]
    assert np.array_equal(model.predict(Ragged(inputs, LENGTHS)).dataXd, np.vstack(alone))


@pytest.mark.parametrize("lengths", [[], [0, 0]])
def test_a_batch_without_tokens(lengths):
    model, _ = make_layer(True)
    outputs, backprop = model.begin_update(Ragged(np.zeros((0, 4)), np.array(lengths, np.int32)))
    assert outputs.dataXd.shape == (0, 6)
    assert backprop(outputs).dataXd.shape == (0, 4)
