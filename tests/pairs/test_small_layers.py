import numpy as np
import pytest

from spacy_textsim.pairs.layers.scaling import scale
from spacy_textsim.pairs.layers.siamese import compare_halves, tanh


@pytest.mark.parametrize("model", [compare_halves(), scale(3.0), tanh()], ids=lambda m: m.name)
def test_the_gradient_matches_finite_differences(model):
    random = np.random.default_rng(0)
    inputs, direction = random.normal(size=(2, 4, 3))
    outputs, backprop = model.begin_update(inputs)
    weights = random.normal(size=outputs.shape)
    change = model.predict(inputs + 1e-6 * direction) - model.predict(inputs - 1e-6 * direction)
    assert (backprop(weights) * direction).sum() == pytest.approx((change * weights).sum() / 2e-6)
