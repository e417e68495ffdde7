"""One query at a time on a saved index of a million sentences, by the table's plain cosine."""

import tempfile
from pathlib import Path

import numpy as np

import spacy_textsim as textsim

from .contenders import load_model2vec, make_pipeline
from .measuring import Row, race, time_once

ROWS, QUERIES, HITS = 1_000_000, 500, 10


def run(corpora):
    texts, (queries, *timed) = split_sentences(corpora, ROWS, QUERIES)
    nlp = make_pipeline()
    with tempfile.TemporaryDirectory() as folder:
        building, _ = time_once(lambda: _build(nlp, texts, folder))
        loading, index = time_once(lambda: _load(nlp, folder))
    truth = list_ids(index, queries, exact=True)
    model = load_model2vec(nlp.get_pipe("sif_vectorizer").table)
    graph = load_graph(model, texts)

    def search_ours(query):
        return [hit.id for hit in index.search(query, HITS)]

    def search_graph(query):
        return graph.search(model.encode(query), HITS).keys.tolist()

    recall = measure_recall(map(search_ours, queries), truth)
    # The widest search that finds no more than ours does.
    for expansion in np.geomspace(1024, 16, 49).astype(int).tolist():
        graph.expansion_search = expansion
        if (peer_recall := measure_recall(map(search_graph, queries), truth)) <= recall:
            break
    peer = f"model2vec and usearch, expansion {expansion}"
    yield Row(f"% of the exact {HITS} best found", recall, peer, peer_recall)
    works = [lambda part, one=one: list(map(one, part)) for one in (search_ours, search_graph)]
    ours, theirs = race(works, timed)
    yield Row("queries a second", QUERIES / ours, peer, QUERIES / theirs)
    yield Row("seconds to build", building)
    yield Row("seconds to open and answer a first query", loading)


def load_graph(model, texts):
    """It takes a quarter of an hour to build, so it is kept."""
    graph, path = make_graph(256), Path("cache", f"usearch_{len(texts)}")
    if not path.exists():
        graph.add(np.arange(len(texts)), model.encode(texts))
        path.parent.mkdir(exist_ok=True)
        graph.save(path)
    graph.load(path)
    return graph


def make_graph(width):
    import onnxruntime  # noqa: F401  Importing it after usearch crashes the process.
    from usearch.index import Index

    return Index(ndim=width, dtype="f16")


def split_sentences(corpora, rows, queries):
    """Distinct texts to index, and six lists of others."""
    sentences = list(dict.fromkeys(corpora.split_sentences()))
    starts = range(rows, rows + 6 * queries, queries)
    return sentences[:rows], [sentences[start : start + queries] for start in starts]


def list_ids(index, queries, exact):
    return [[hit.id for hit in hits] for hits in index.search(queries, HITS, exact=exact)]


def measure_recall(found, truth):
    shared = [len(set(ids) & set(right)) for ids, right in zip(found, truth, strict=True)]
    return 100 * np.mean(shared) / HITS


def _build(nlp, texts, folder):
    index = textsim.Index(nlp, encoder="none", ranking="cosine")
    index.add(texts)
    index.to_disk(folder)


def _load(nlp, folder):
    index = textsim.Index(nlp).from_disk(folder)
    index.search("a first query")
    return index
