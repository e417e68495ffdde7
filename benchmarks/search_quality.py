"""MRR at 10 beside the peers, on the half of each set's queries that nothing was tuned on."""

from typing import NamedTuple

import numpy as np

import spacy_textsim as textsim
from spacy_textsim.io.readers import read_rows

from .contenders import load_minilm, load_model2vec, make_pipeline
from .searching import make_graph

HEADER = (
    *("search_quality", "Queries", "The default", "With rerank", "With no encoder"),
    *("MiniLM", "BM25", "model2vec and usearch"),
)
HITS = 10


class Query(NamedTuple):
    text: str
    relevant: set[int]
    own_row: int | None = None  # skipped, if the query is in the corpus


def run(corpora):
    nlp, minilm = make_pipeline(), load_minilm()
    model = load_model2vec(nlp.get_pipe("sif_vectorizer").table)
    sets = {name: read_bugs(corpora, name) for name in ("bugs-firefox", "bugs-hadoop")}
    sets["covid-q"] = read_questions(corpora)
    sets |= {name: read_products(corpora, name) for name in ("abt-buy", "amazon-google")}
    for name, (texts, queries) in sets.items():
        asked = [query.text for query in queries]
        default, plain = (textsim.Index(nlp, encoder=encoder) for encoder in (None, "none"))
        default.add(texts), plain.add(texts)
        found = [
            *(
                [[hit.id for hit in hits] for hits in index.search(asked, HITS + 1, rerank=rerank)]
                for index, rerank in ((default, False), (default, True), (plain, False))
            ),
            np.argsort(-minilm(asked) @ minilm(texts).T, kind="stable")[:, : HITS + 1],
            search_bm25(texts, asked),
            search_graph(model.encode(texts), model.encode(asked)),
        ]
        scores = " | ".join(f"{measure_mrr(queries, rows):.1f}" for rows in found)
        yield f"| {name} | {len(queries):,} | {scores} |"


def read_bugs(corpora, name):
    """The reports of one bug are in the same half, since they are each other's answers."""
    corpus, asked = (read_rows(corpora.find(name, split)) for split in ("corpus", "queries"))
    rows = {id: row for row, id in enumerate(corpus.values("id"))}
    queries = [
        Query(text, {rows[other] for other in relevant}, rows[id])
        for id, text, relevant in zip(*map(asked.values, ("id", "text", "relevant")), strict=True)
    ]
    return corpus.values("text"), [one for one in queries if min(one.own_row, *one.relevant) % 2]


def read_questions(corpora):
    (texts, labels), test = (corpora.read_classes("covid-q", split) for split in ("train", "test"))
    queries = [
        Query(text, set(np.flatnonzero(labels == label))) for text, label in zip(*test, strict=True)
    ]
    return texts, queries[1::2]


def read_products(corpora, name):
    """One shop's titles in the test pairs look for the other's."""
    rows, relevant = {}, {}
    for (one, other), label in zip(*corpora.read_pairs(name, "test"), strict=True):
        rows.setdefault(other, len(rows))
        if label:
            relevant.setdefault(one, set()).add(rows[other])
    return list(rows), [Query(*item) for item in relevant.items()]


def search_bm25(texts, asked):
    import bm25s
    import Stemmer

    settings = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, **settings), show_progress=False)
    return index.retrieve(bm25s.tokenize(asked, **settings), k=HITS + 1, show_progress=False)[0]


def search_graph(vectors, asked):
    graph = make_graph(vectors.shape[1])
    graph.add(np.arange(len(vectors)), vectors)
    return graph.search(asked, HITS + 1).keys


def measure_mrr(queries, found):
    ranks = []
    for query, rows in zip(queries, found, strict=True):
        is_right = [row in query.relevant for row in rows if row != query.own_row][:HITS]
        ranks.append(1 / (is_right.index(True) + 1) if any(is_right) else 0)
    return 100 * np.mean(ranks)
