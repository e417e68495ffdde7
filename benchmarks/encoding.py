"""Texts a second of `encode`, beside model2vec on the same table. Each text is seen once."""

import numpy as np

from spacy_textsim.tables.table import Table
from spacy_textsim.tables.word_vectors import make_splitter
from spacy_textsim.vectors.distillation.vocabulary import choose_pieces, estimate_word_shares

from .contenders import load_model2vec, make_pipeline
from .measuring import Row, in_new_process, race


def run(corpora):
    vectorizer = make_pipeline().get_pipe("sif_vectorizer")
    peer = load_model2vec(vectorizer.table)
    short = list(dict.fromkeys(corpora.split_sentences()))
    reviews = corpora.read_classes("imdb", "test")[0]
    yield _race("100,000 short texts", vectorizer, peer, short, 100_000)
    fresh = [in_new_process(_race_afresh, part) for part in _cut(short[700_000:], 20_000)]
    ours, theirs = 20_000 / np.median(fresh, axis=0)
    yield Row("20,000 short texts, in a fresh process", ours, "model2vec", theirs)
    yield _race("1,000 short texts", vectorizer, peer, short[500_000:], 1000, 41)
    yield _race("10 short texts", vectorizer, peer, short[550_000:], 10, 401)
    yield _race("5,000 IMDB reviews", vectorizer, peer, reviews, 5000)
    works = [lambda texts, one=one: list(map(one.encode, texts)) for one in (vectorizer, peer)]
    ours, theirs = race(works, _cut(short[600_000:], 10_000))
    yield Row("one text a call", 10_000 / ours, "model2vec", 10_000 / theirs)
    for lang, name in (("ru", "Russian"), ("zh", "Chinese")):
        texts = corpora.read_open_text(lang)
        vectorizer.table = _make_random_table(texts, lang)
        yield _race(
            f"20,000 {name} texts", vectorizer, load_model2vec(vectorizer.table), texts, 20_000
        )


def _race(measure, vectorizer, peer, texts, size, count=5):
    gaps = np.abs(vectorizer.encode(texts[-50:]) - peer.encode(texts[-50:])).max(axis=1)
    assert np.median(gaps) < 1e-4  # The peer's normaliser leaves Russian "ё" as it is.
    ours, theirs = race([vectorizer.encode, peer.encode], _cut(texts, size, count))
    return Row(measure, size / ours, "model2vec", size / theirs)


def _race_afresh(texts):
    """Each side has loaded its model and encoded one word."""
    vectorizer = make_pipeline().get_pipe("sif_vectorizer")
    works = [vectorizer.encode, load_model2vec(vectorizer.table).encode]
    race(works, [["ready"]])
    return race(works, [texts])


def _cut(texts, size, count=5):
    return [texts[start : start + size] for start in range(0, count * size, size)]


def _make_random_table(texts, lang):
    """The vocabulary that `distill` would choose. The values of the rows do not affect speed."""
    pieces = choose_pieces(
        estimate_word_shares(texts, lang), 42_500, lambda words: [True] * len(words)
    )
    rows = np.random.default_rng(0).standard_normal((len(pieces) + 1, 256), np.float32)
    return Table(make_splitter(pieces, lang), rows, np.ones(len(rows))).quantize()
