"""After `spacy.prefer_gpu()`, with a stand-in for the GPU's arrays and ops."""

import numpy as np
import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam, Ops, fix_random_seed, get_current_ops, set_current_ops

from spacy_textsim import join_pair
from tests.stored.answers import roughly
from tests.stored.test_samples import ANSWERS, PIPELINES, answer, load


class DeviceArray:
    """Like CuPy's, it does not turn into a NumPy array unasked."""

    def __init__(self, data):
        self._data, self.shape, self.size = data, data.shape, data.size

    def __len__(self):
        return len(self._data)

    def __array__(self, *args, **kwargs):
        raise TypeError("Implicit conversion to a NumPy array is not allowed.")

    def get(self):
        return self._data


class DeviceOps(Ops):
    device_type = "gpu"

    def to_numpy(self, data, *, byte_order=None):
        return data.get() if isinstance(data, DeviceArray) else data

    def asarray(self, data, *, dtype=None):
        return DeviceArray(np.asarray(self.to_numpy(data), dtype))

    def alloc(self, shape, *, dtype="float32", zeros=True):
        return DeviceArray(np.zeros(shape, dtype))


@pytest.fixture
def prefer_gpu():
    ops = get_current_ops()
    yield lambda: set_current_ops(DeviceOps())
    set_current_ops(ops)


@pytest.mark.parametrize("name", PIPELINES)
def test_stored_pipelines_answer_as_on_the_cpu(name, prefer_gpu):
    prefer_gpu()
    assert answer(load(name), name) == roughly(ANSWERS[name])
    assert isinstance(get_current_ops(), DeviceOps)


@pytest.mark.parametrize(
    "name", ["textcat", "keyphrase_tagger", "paraphrase_scorer", "lstm_scorer"]
)
def test_training_goes_as_on_the_cpu(name, prefer_gpu):
    def train():
        nlp, examples = load("english"), []
        for label, text in enumerate(["The app crashes", "My parcel is late"]):
            pair = join_pair(text, "The parcel is late")
            gold = nlp(pair)
            gold.cats = {"app": 1 - label, "delivery": label}
            if name != "textcat":
                gold.cats = {"PARAPHRASE": label, "LSTM": label}
            examples.append(Example(nlp(pair), gold))
        component, optimizer = nlp.get_pipe(name), Adam(0.01)
        fix_random_seed(0)
        if name == "textcat":
            component.model.initialize()
        else:
            component.initialize(lambda: examples, nlp=nlp)
        return [float(component.update(examples, sgd=optimizer)[name]) for _ in range(3)]

    expected = train()
    prefer_gpu()
    assert train() == pytest.approx(expected)
    assert expected[2] < expected[0]


def test_the_pipelines_own_vectors_are_read_from_the_gpu(prefer_gpu):
    nlp = spacy.blank("en")
    nlp.vocab.set_vector("owls", np.array([3, 4], np.float32))
    prefer_gpu()
    nlp.vocab.vectors.to_ops(get_current_ops())
    vectorizer = nlp.add_pipe("sif_vectorizer", config={"table": "vocab"})
    assert vectorizer.encode("owls") == pytest.approx([0.6, 0.8])
