import numpy as np
import pytest
import spacy
from spacy.training import Example

from spacy_textsim.core.errors import TextsimError
from spacy_textsim.nn.state import dump_model, restore_model
from spacy_textsim.nn.table_embed import build_table_embed

TEXTS = ["Heat pumps, e-mail and  boilers", "", "cafe\u0301 au lait 🙂", " "]
EMBED = {"@architectures": "spacy-textsim.TableEmbed.v1", "width": 8}


def make_embed(nlp):
    model = build_table_embed(8)
    model.get_ref("table").vectorizer = nlp.get_pipe("sif_vectorizer")
    return model


def test_a_token_gets_the_vector_of_its_own_text(nlp, table):
    layer = make_embed(nlp).initialize().get_ref("table")
    docs = [nlp.make_doc(text) for text in TEXTS]
    expected = table.encode([token.text for doc in docs for token in doc])
    found = layer.predict(docs)[:, :-2] / (0.5 * table.width**0.5)
    assert found == pytest.approx(expected, abs=1e-5)


def test_the_same_bits_in_any_batch_and_after_loading(nlp):
    model, loaded = make_embed(nlp).initialize(), make_embed(nlp)
    restore_model(loaded, *dump_model(model))
    docs = [nlp.make_doc(text) for text in TEXTS]
    for doc, rows in zip(docs, model.predict(docs), strict=True):
        assert rows.shape == (len(doc), 8)
        assert np.array_equal(rows, loaded.predict([doc])[0])


def test_capitals_have_no_effect_until_training_shows_some(nlp):
    docs = [nlp.make_doc("UNESCO Listed"), nlp.make_doc("unesco listed")]
    assert np.array_equal(*make_embed(nlp).initialize().predict(docs))


def test_it_serves_a_stock_component_and_remembers_its_table(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe(
        "tagger", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": EMBED}}
    )
    examples = [Example.from_dict(nlp.make_doc("pumps run"), {"tags": ["N", "V"]})]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(10):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert [token.tag_ for token in loaded("run pumps")] == ["V", "N"]
    vectorizer = loaded.get_pipe("sif_vectorizer")
    vectorizer.table = vectorizer.table.replace(vectorizer.table.rows, vectorizer.table.weights * 2)
    with pytest.raises(TextsimError, match="another table"):
        loaded("run")
