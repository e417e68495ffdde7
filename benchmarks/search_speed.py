"""The default index of 100,000 sentences, beside MiniLM with usearch."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import spacy_textsim as textsim
from spacy_textsim.vectors.pretrained.loading import load_pretrained

from .contenders import MINILM, load_minilm, make_pipeline
from .measuring import Row, race, time_once
from .searching import HITS, list_ids, make_graph, measure_recall, split_sentences

ROWS, QUERIES = 100_000, 300
USUAL, FASTEST = "MiniLM in sentence-transformers, and usearch", "MiniLM as int8 ONNX, and usearch"


def run(corpora):
    texts, (queries, *timed) = split_sentences(corpora, ROWS, QUERIES)
    nlp, minilm = make_pipeline(), load_pretrained(MINILM)
    peers = {FASTEST: replace(minilm, graph=minilm.graph.quantize()).encode, USUAL: load_minilm()}
    graph = make_graph(384)
    with tempfile.TemporaryDirectory() as folder:

        def build_ours(texts):
            (index := textsim.Index(nlp)).add(texts)
            index.to_disk(Path(folder, "ours"))
            return index

        def build_graph():
            graph.add(np.arange(ROWS), peers[FASTEST](texts))
            graph.save(Path(folder, "graph"))

        build_ours(texts[:5000]).search(queries)
        building, index = time_once(lambda: build_ours(texts))
        yield Row(
            "texts indexed a second", ROWS / building, FASTEST, ROWS / time_once(build_graph)[0]
        )
    asked = peers[FASTEST](queries)
    recalls = [
        measure_recall(*(list_ids(index, queries, exact) for exact in (False, True))),
        measure_recall(*(graph.search(asked, HITS, exact=exact).keys for exact in (False, True))),
    ]
    yield Row(f"% of the exact {HITS} best found", recalls[0], FASTEST, recalls[1])
    works = [lambda part: index.search(part, HITS)]
    works += [lambda part, one=one: graph.search(one(part), HITS) for one in peers.values()]
    singly = [lambda part, work=work: [work([query]) for query in part] for work in works]
    for measure, raced in ((f"{QUERIES} a call", works), ("one a call", singly)):
        ours, *others = race(raced, timed)
        for peer, theirs in zip(peers, others, strict=True):
            yield Row(f"queries a second, {measure}", QUERIES / ours, peer, QUERIES / theirs)
