"""What the embedded encoder costs each job."""

from functools import partial

import spacy_textsim as textsim

from .classes import read_in_scope, train_default
from .contenders import make_pipeline
from .measuring import race

HEADER = ("job_speeds", "The table alone", "The default")
INDEXED, QUERIES = 100_000, 200


def run(corpora):
    nlp, sentences = make_pipeline(), corpora.read_open_text("en")
    indexes = [textsim.Index(nlp, encoder=encoder) for encoder in ("none", None)]
    for index in indexes:
        index.add(sentences[:INDEXED])
    queries = [sentences[INDEXED + start :: 3][:QUERIES] for start in range(3)]
    works = [lambda part, index=index: list(map(index.search, part)) for index in indexes]
    yield _race("search, queries a second", works, queries)
    texts = read_in_scope(corpora, "banking77", "test")[0]
    classify = train_default(*read_in_scope(corpora, "banking77", "train")).classify
    for name, work in (("classify", classify), ("topics", partial(textsim.find_topics, nlp))):
        yield _race(f"{name}, texts a second", [partial(work, encoder="none"), work], [texts] * 3)


def _race(measure, works, parts):
    rates = (f"{len(parts[0]) / seconds:,.0f}" for seconds in race(works, parts))
    return f"| {measure} | {' | '.join(rates)} |"
