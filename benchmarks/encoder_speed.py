"""Texts a second, from strings to vectors, beside MiniLM as int8 in batches of equal length."""

from dataclasses import replace

from spacy_textsim.io.readers import read_rows
from spacy_textsim.vectors.pretrained.loading import load_pretrained

from .contenders import MINILM, make_pipeline
from .measuring import Row, race

PEER = "MiniLM, int8 ONNX"


def run(corpora):
    minilm = load_pretrained(MINILM)
    works = [
        make_pipeline("sentence_encoder").get_pipe("sentence_encoder").encode,
        replace(minilm, graph=minilm.graph.quantize()).encode,
    ]
    for work in works:
        work(["Start up."])
    short = list(dict.fromkeys(corpora.read_classes("banking77", "train")[0]))
    yield _race("1,500 Banking77 texts", works, short, 1500)
    abstracts = read_rows(corpora.find("inspec", "train")).values("text")
    yield _race("200 Inspec abstracts", works, abstracts, 200)
    one_by_one = [lambda texts, work=work: [work([text]) for text in texts] for work in works]
    yield _race("one text a call", one_by_one, short[7500:], 300)


def _race(measure, works, texts, size):
    ours, theirs = race(works, [texts[start : 5 * size : 5] for start in range(5)])
    return Row(measure, size / ours, PEER, size / theirs)
