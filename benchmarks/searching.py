"""One query at a time on a saved index of a million sentences, by the table alone at first."""

import tempfile

import numpy as np
from usearch.index import Index as GraphIndex

import spacy_textsim as textsim

from .contenders import load_model2vec, make_pipeline
from .measuring import Row, race, time_once

ROWS, QUERIES, HITS = 1_000_000, 500, 10


def run(corpora):
    sentences = list(dict.fromkeys(corpora.split_sentences()))
    texts, unseen = sentences[:ROWS], sentences[ROWS:]
    queries, *timed = (unseen[start : start + QUERIES] for start in range(0, 6 * QUERIES, QUERIES))
    nlp = make_pipeline()
    with tempfile.TemporaryDirectory() as folder:
        building, _ = time_once(lambda: _build(nlp, texts, folder))
        loading, index = time_once(lambda: _load(nlp, folder))
        default = textsim.Index(nlp, encoder="embedded").from_disk(folder)
    truth = [{hit.id for hit in hits} for hits in index.search(queries, HITS, exact=True)]

    def measure_recall(search):
        found = [
            len(right.intersection(search(query)))
            for query, right in zip(queries, truth, strict=True)
        ]
        return 100 * np.mean(found) / HITS

    model, graph = (
        load_model2vec(nlp.get_pipe("sif_vectorizer").table),
        GraphIndex(ndim=256, dtype="f16"),
    )
    peer_building, _ = time_once(lambda: graph.add(np.arange(ROWS), model.encode(texts)))

    def search_ours(query):
        return [hit.id for hit in index.search(query, HITS)]

    def search_graph(query):
        return graph.search(model.encode(query), HITS).keys.tolist()

    recall = measure_recall(search_ours)
    for expansion in np.geomspace(16, 4096, 33).astype(int).tolist():
        graph.expansion_search = expansion
        if (peer_recall := measure_recall(search_graph)) >= recall:
            break
    peer = f"model2vec and usearch, expansion {expansion}"
    yield Row(f"% of the exact {HITS} best found", recall, peer, peer_recall)
    works = [lambda part, one=one: list(map(one, part)) for one in (search_ours, search_graph)]
    ours, theirs = race(works, timed)
    yield Row("queries a second", QUERIES / ours, peer, QUERIES / theirs)
    default.search("a first query")
    (ours,) = race([lambda part: [default.search(query, HITS) for query in part]], timed)
    yield Row("queries a second with the embedded encoder", QUERIES / ours)
    yield Row("seconds to build", building, peer, peer_building)
    yield Row("seconds to load and answer a first query", loading)


def _build(nlp, texts, folder):
    index = textsim.Index(nlp, encoder="none")
    index.add(texts)
    index.to_disk(folder)


def _load(nlp, folder):
    index = textsim.Index(nlp).from_disk(folder)
    index.search("a first query")
    return index
