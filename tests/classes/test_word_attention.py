import numpy as np
from scipy.special import softmax
from thinc.api import Ragged

from spacy_textsim.classes.sean.word_attention import word_attention
from tests.gradients import differentiate


def test_it_follows_the_formula_and_its_gradient():
    rng = np.random.default_rng(0)
    X = Ragged(rng.normal(size=(5, 4)), np.array([0, 3, 0, 2, 0], np.int32))
    model = word_attention(3).initialize(X=X)
    for name in "Wbu":
        model.set_param(name, rng.normal(size=model.get_param(name).shape))
    W, b, u = map(model.get_param, "Wbu")
    wanted = [softmax(np.tanh(h @ W.T + b) @ u) @ h for h in (X.data[:3], X.data[3:])]
    Y, backprop = model(X, True)
    assert np.allclose(Y[[1, 3]], wanted) and not Y[::2].any()
    assert np.allclose(model.predict(X), Y, atol=1e-5)

    dY = rng.normal(size=Y.shape)
    gradients = [backprop(dY).data, *map(model.get_grad, "Wbu")]
    for array, gradient in zip([X.data, W, b, u], gradients, strict=True):
        numerical = differentiate(lambda: (model(X, True)[0] * dY).sum(), array)
        assert np.allclose(gradient, numerical, atol=1e-5)
