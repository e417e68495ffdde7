import gzip
import sys
import warnings

import numpy as np
import pytest
import spacy
from spacy.vectors import Vectors

from spacy_textsim import TextsimError

WORDS = ["the", "owls", "hunt", "mice", "hide", "at", "night", "in", "barns"]
COUNTS = dict(zip(WORDS, [900, 3, 8, 5, 13, 400, 60, 500, 1], strict=True))
ROWS = np.random.default_rng(0).standard_normal((len(WORDS), 6), np.float32)
CORPUS = [" ".join(np.random.default_rng(seed).choice(WORDS, 2 + seed % 5)) for seed in range(40)]


@pytest.fixture
def add(tmp_path):
    """Adds a vectorizer over the word vectors above, to a new pipeline."""
    (tmp_path / "counts.txt").write_text("".join(f"{word} {n}\n" for word, n in COUNTS.items()))

    def add_vectorizer(nlp=None, **settings):
        if nlp is None:
            nlp = spacy.blank("en")
            for word, row in zip(WORDS, ROWS, strict=True):
                nlp.vocab.set_vector(word, row)
        defaults = {"table": "vocab", "frequencies": str(tmp_path / "counts.txt")}
        return nlp, nlp.add_pipe("sif_vectorizer", config=defaults | settings)

    return add_vectorizer


@pytest.mark.parametrize("smoothing, components", [(1e-3, 1), (1e-2, 2), (1e-4, 0)])
def test_vectors_follow_the_papers_formulas(add, smoothing, components):
    weights = smoothing / (smoothing + np.array(list(COUNTS.values())) / sum(COUNTS.values()))
    rows = dict(zip(WORDS, weights[:, None] * ROWS, strict=True))
    means = np.array([np.mean([rows[word] for word in text.split()], axis=0) for text in CORPUS])
    common = np.linalg.svd(means).Vh[:components]
    expected = means - means @ common.T @ common
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    _, vectorizer = add(smoothing=smoothing, common_components=components)
    assert vectorizer.fit(CORPUS).encode(CORPUS) == pytest.approx(expected, abs=1e-4)


def test_what_was_fitted_is_saved_and_needs_no_source(add, tmp_path):
    nlp, vectorizer = add(common_components=1)
    expected = vectorizer.fit(CORPUS).encode(CORPUS)
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "counts.txt").unlink()
    loaded = spacy.load(tmp_path / "saved").get_pipe("sif_vectorizer")
    assert np.array_equal(loaded.encode(CORPUS), expected)


def test_frequencies_never_come_from_row_order(add):
    nlp = spacy.blank("en")
    for word, row in reversed(list(zip(WORDS, ROWS, strict=True))):
        nlp.vocab.set_vector(word, row)
    one, other = (add(given, frequencies=None)[1].encode(CORPUS) for given in (None, nlp))
    assert one == pytest.approx(other)
    assert one != pytest.approx(add(frequencies="corpus")[1].fit(CORPUS).encode(CORPUS))


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin", "vectors.vec.gz", "glove.txt"])
def test_vector_files_give_the_same_table(add, tmp_path, name):
    vectors = pytest.importorskip("gensim.models").KeyedVectors(6)
    vectors.add_vectors(WORDS, ROWS)
    path = str(tmp_path / name)
    vectors.save_word2vec_format(path, binary="bin" in name, write_header="glove" not in name)
    assert add(table=path)[1].encode(CORPUS) == pytest.approx(add()[1].encode(CORPUS), abs=1e-5)


def write_fasttext(path):
    fasttext = pytest.importorskip("gensim.models.fasttext")
    model = fasttext.FastText(list(map(str.split, CORPUS)), vector_size=6, min_count=1, bucket=50)
    fasttext.save_facebook_model(model, str(path))
    return model


def test_a_supervised_fasttext_model_is_named(add, tmp_path):
    write_fasttext(path := tmp_path / "model.bin")
    data = bytearray(path.read_bytes())
    data[72] = 2  # The dictionary's number of labels.
    path.write_bytes(data)
    with pytest.raises(TextsimError, match=r"supervised fastText.*\.vec"):
        add(table=str(path))[1].encode("owls")


def test_only_vector_files_and_training_need_gensim(add, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    assert add()[1].encode("owls") == pytest.approx(ROWS[1] / np.linalg.norm(ROWS[1]))
    for source in ("corpus", str(tmp_path / "counts.txt")):
        with pytest.raises(TextsimError, match="needs gensim"):
            add(table=source)[1].fit(CORPUS)


def test_a_fasttext_model_is_read(add, tmp_path):
    model = write_fasttext(tmp_path / "model.bin")
    vector = add(table=str(tmp_path / "model.bin"))[1].encode("owls")
    assert vector == pytest.approx(model.wv["owls"] / np.linalg.norm(model.wv["owls"]), abs=1e-5)


def test_floret_gives_unseen_words_spacys_vector(add):
    nlp = spacy.blank("en")
    data = np.random.default_rng(0).standard_normal((40, 6), np.float32)
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=data, mode="floret", minn=3, maxn=4)
    expected = nlp.vocab.get_vector("zorblat")
    vectorizer = add(nlp)[1]
    for _ in range(2):
        assert vectorizer.encode("Zorblat") == pytest.approx(expected / np.linalg.norm(expected))
        vectorizer.from_bytes(vectorizer.to_bytes())


def test_vectors_are_trained_on_the_users_corpus(add, tickets):
    pytest.importorskip("gensim")
    _, vectorizer = add(table="corpus", frequencies=None, width=16)
    with pytest.raises(TextsimError, match="fit"):
        vectorizer.encode(["refund"])
    with pytest.raises(TextsimError, match="at least 1000 words"):
        vectorizer.fit(["owls hunt", "mice hide"])
    vectors = vectorizer.fit(tickets).encode(["refund", "zorblat"])
    assert vectors.shape == (2, 16)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 0])


def test_the_dummy_text_is_no_corpus(add):
    with pytest.raises(TextsimError, match="has not seen it"):
        add(frequencies="corpus")[0].initialize()


def test_unknown_words_are_like_themselves(add):
    nlp, _ = add()
    assert nlp("Zorblat Quenx")._.sif_similarity(nlp("Zorblat Quenx")) == 1
    assert nlp("Zorblat Quenx")._.sif_similarity(nlp("Quenx")) == 0


def test_blank_texts_give_zero_rows_without_a_warning(nlp):
    with warnings.catch_warnings(action="error"):
        vectors = nlp.get_pipe("sif_vectorizer").encode(["", "   ", "green tea"])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([0, 0, 1])


def test_case_and_accents_give_one_vector(table):
    assert len(np.unique(table.encode(["Café", "CAFÉ", "Cafe\u0301"]), axis=0)) == 1


def test_the_embedded_table_knows_meaning(nlp):
    late = nlp("My card is late")._.sif_similarity
    assert late(nlp("The card has not come yet")) > late(nlp("My soup is cold")) + 0.3


def test_docs_spans_hooks_and_strings_agree(tickets):
    nlp = spacy.blank("en")
    vectorizer = nlp.add_pipe("sif_vectorizer", config={"override_vectors": True})
    texts = [*tickets[:20], "  spaced \n out ", ""]
    expected, docs = vectorizer.encode(texts), list(nlp.pipe(texts))
    assert np.array_equal(vectorizer.encode(docs), expected)
    assert np.array_equal([doc._.sif_vector for doc in docs], expected)
    assert np.array_equal([doc.vector for doc in docs], expected)
    span, token = docs[0][2:5], docs[1][2]
    assert np.array_equal([span.vector, token.vector], vectorizer.encode([span.text, token.text]))
    assert span.similarity(token) == pytest.approx(span.vector @ token.vector)
    assert docs[0].similarity(docs[1]) == docs[0]._.sif_similarity(docs[1])
    with pytest.raises(ValueError, match="`override_vectors` conflicts with `n_process`"):
        list(nlp.pipe(texts, n_process=2))


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"table": "missing.txt"}, "no file or folder 'missing.txt'"),
        ({"width": 7}, "`width` is 7, but the `table` 'vocab' is 6 wide"),
        ({"frequencies": "missing.txt"}, "no counts file"),
        ({"smoothing": 0.0}, "above 0"),
        ({"common_components": 6}, "below the table's `width`"),
    ],
)
def test_wrong_settings_are_named(add, settings, message):
    with pytest.raises(TextsimError, match=message):
        add(**settings)[1].encode(["owls"])


def test_wrong_files_are_named(add, tmp_path):
    pytest.importorskip("gensim")
    (tmp_path / "ragged.txt").write_text("2 3\nowls 1 2 3\nmice 1 2\n")
    with pytest.raises(TextsimError, match="rows of one width"):
        add(table=str(tmp_path / "ragged.txt"))[1].encode(["owls"])
    (tmp_path / "counts.gz").write_bytes(gzip.compress(b"owls 3\nmice many\n"))
    with pytest.raises(TextsimError, match="line 2"):
        add(frequencies=str(tmp_path / "counts.gz"))[1].encode(["owls"])


def test_wrong_input_says_what_to_do(nlp, add):
    with pytest.raises(TextsimError, match=r"Text 1 is 5 \(int\)"):
        nlp.get_pipe("sif_vectorizer").encode(["fine", 5])
    with pytest.raises(TextsimError, match="textsim distill"):
        spacy.blank("de").add_pipe("sif_vectorizer").encode(["Hallo"])
    with pytest.raises(TextsimError, match="at least 10 texts"):
        add(common_components=1)[1].fit(["owls hunt", "mice hide"])


@pytest.mark.parametrize("count", [0, 3, 3000])
def test_an_item_that_is_no_string_is_read_or_named_wherever_it_stands(count):
    nlp = spacy.blank("en")
    encode, texts = nlp.add_pipe("sif_vectorizer").encode, ["my card is late"] * count
    for item, string in (None, ""), (float("nan"), ""), (nlp.make_doc("a b"), "a b"):
        assert np.array_equal(encode([*texts, item]), encode([*texts, string]))
    for item in b"bytes", ["list"], 7:
        with pytest.raises(TextsimError, match=f"Text {count} is"):
            encode([*texts, item])
