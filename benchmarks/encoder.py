"""The embedded encoder's vectors alone, beside the table's and MiniLM's, on test sets."""

import numpy as np
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression

from spacy_textsim.io.readers import read_rows

from .contenders import compute_cosines, load_minilm, make_pipeline

HEADER = ("encoder", "The table", "The embedded encoder", "MiniLM")
DRAWS = 5


def run(corpora):
    nlp = make_pipeline("sentence_encoder")
    encoders = [*(component.encode for _, component in nlp.pipeline), load_minilm()]
    for title, measure, name in (
        ("STS-B, Spearman", score_similarity, "stsb_en"),
        ("bugs-firefox, MRR at 10", score_search, "bugs-firefox"),
        ("Banking77, ten a class", score_classes, "banking77"),
        ("CLINC150, ten a class", score_classes, "clinc150"),
    ):
        scores = (f"{100 * measure(encode, corpora, name):.1f}" for encode in encoders)
        yield f"| {title} | {' | '.join(scores)} |"


def score_similarity(encode, corpora, name):
    pairs, labels = corpora.read_pairs(name, "test")
    return spearmanr(compute_cosines(encode, pairs), labels).statistic


def score_search(encode, corpora, name):
    """By cosine alone, leaving out the texts that equal the query."""
    corpus, queries = (read_rows(corpora.find(name, split)) for split in ("corpus", "queries"))
    texts, ids = np.array(corpus.values("text"), object), np.array(corpus.values("id"))
    questions, vectors, ranks = queries.values("text"), encode(texts.tolist()), []
    for question, vector, relevant in zip(
        questions, encode(questions), queries.values("relevant"), strict=True
    ):
        best = np.argsort(np.where(texts == question, np.inf, -(vectors @ vector)))[:10]
        hits = np.isin(ids[best], relevant)
        ranks.append(hits.any() / (hits.argmax() + 1))
    return np.mean(ranks)


def score_classes(encode, corpora, name):
    """The mean accuracy of a logistic regression over seeded draws. Out-of-scope rows stay out."""
    (texts, labels), (test_texts, test_labels) = (
        corpora.read_classes(name, split) for split in ("train", "test")
    )
    classes = sorted(set(labels) - {"oos"})
    known, scores = np.isin(test_labels, classes), []
    test_vectors = encode(test_texts)[known]
    for rng in map(np.random.default_rng, range(DRAWS)):
        drawn = np.ravel([rng.choice(np.flatnonzero(labels == one), 10, False) for one in classes])
        model = LogisticRegression(C=30, max_iter=200)
        model.fit(encode([texts[at] for at in drawn]), labels[drawn])
        scores.append(model.score(test_vectors, test_labels[known]))
    return np.mean(scores)
