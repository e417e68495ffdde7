import pickle
import shutil
import subprocess
import sys
import tracemalloc
from importlib.resources import files

import numpy as np
import pytest
import spacy

from spacy_textsim import TextsimError
from spacy_textsim.vectors import sentence_encoder
from tests.encoders import Letters
from tests.vectors.tiny_models import TEXTS, encode_with_library, save_model


def make(lang="en", **config):
    nlp = spacy.blank(lang)
    return nlp, nlp.add_pipe("sentence_encoder", config=config)


@pytest.fixture(scope="module")
def encoder():
    return make()[1]


def test_rows_have_length_one_or_zero(encoder):
    vectors = encoder.encode(["green tea", "", "Привет", " \n", "tea \ud800", "a"])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 0, 0, 0, 1, 1], abs=1e-6)
    assert np.array_equal(encoder.encode("green tea"), vectors[0])
    assert encoder.encode([]).shape == (0, vectors.shape[1])


def test_many_texts_take_little_more_memory_than_their_vectors(encoder, monkeypatch):
    texts = [f"Order {number} is late" if number % 7 else " " for number in range(2000)]
    expected = encoder.encode(texts)
    monkeypatch.setattr(sentence_encoder, "TEXTS_PER_STEP", 100)
    tracemalloc.start()
    vectors = encoder.encode(texts)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    np.testing.assert_allclose(vectors, expected, atol=1e-6)
    assert peak < 2 * vectors.nbytes


def test_word_order_changes_the_vector(encoder):
    text = "How do I reset the password of my account"
    first, second = encoder.encode([text, " ".join(reversed(text.split()))])
    assert 0.7 < first @ second < 0.999


def test_a_long_text_is_the_sum_of_its_parts(encoder):
    quarter = encoder.network.window // 4
    parts = [text * quarter for text in ("my card is late ", "cats like warm milk ", "a b c d ")]
    total = encoder.encode(parts).sum(axis=0)
    vectors = encoder.encode(["tea", "".join(parts), "", parts[0]])
    assert vectors[1] == pytest.approx(total / np.linalg.norm(total), abs=0.005)
    assert np.array_equal(vectors[[0, 3]], encoder.encode(["tea", parts[0]]))


def test_the_embedded_encoder_is_small_and_needs_no_torch():
    assert len((files("spacy_textsim") / "data/encoder.safetensors").read_bytes()) <= 10_000_000
    # Thinc and other plugins import torch by themselves if it is installed.
    code = "import spacy, sys\nnlp = spacy.blank('en')\n"
    code += "sys.modules['torch'] = sys.modules['onnx'] = None\n"
    code += "assert nlp.add_pipe('sentence_encoder').encode('tea').any()"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_settings_that_cannot_work_are_refused():
    with pytest.raises(TextsimError, match="no embedded encoder for the language 'de'"):
        make("de")[0]("Hallo")
    with pytest.raises(TextsimError, match="takes no `prompt`"):
        make(prompt="query: ")[0]("Hello")
    with pytest.raises(TextsimError, match="both write"):
        make(key="sif")[0].add_pipe("sif_vectorizer")


def test_a_saved_pipeline_holds_a_named_model(tmp_path, monkeypatch):
    name = save_model(tmp_path / "model")
    expected = encode_with_library(name, prompt="query: ") * [[bool(text)] for text in TEXTS]
    nlp, encoder = make("de", model=name, prompt="query: ")
    vectors = encoder.encode(TEXTS)
    assert vectors == pytest.approx(expected, abs=1e-5)
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(name)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    for copy in spacy.load(tmp_path / "pipeline"), pickle.loads(pickle.dumps(nlp)):
        docs = copy.pipe(TEXTS, n_process=2, batch_size=2)
        assert np.array_equal([doc._.sentence_vector for doc in docs], vectors)
        assert copy.get_pipe("sentence_encoder").network.fingerprint == encoder.network.fingerprint


def test_what_is_saved_with_an_object_needs_it_again(tmp_path):
    nlp, encoder = make("de")
    assert encoder.use(Letters()).encode(["aaa eeee"]) == pytest.approx(np.c_[0.6, 0.8, 0, 0, 0])
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path).get_pipe("sentence_encoder")
    with pytest.raises(TextsimError, match="your own Letters .* needs that object again"):
        loaded.encode(["tea"])
    for other in Letters("ae"), Letters("stuvw"):
        with pytest.raises(TextsimError, match="gives other vectors"):
            loaded.use(other)
    assert np.array_equal(loaded.use(Letters()).encode(TEXTS), encoder.encode(TEXTS))
    assert loaded.network.fingerprint == encoder.network.fingerprint


@pytest.mark.parametrize(
    "encode, cause",
    [
        (None, "an object with `encode"),
        (lambda texts: [1.0, 2.0], "not a row for each"),
        (lambda texts: np.full((len(texts), 2), np.nan), "not finite"),
    ],
)
def test_an_object_that_gives_no_vectors_is_refused(encode, cause):
    source = Letters()
    source.encode = encode
    with pytest.raises(TextsimError, match=cause):
        make()[1].use(source)
