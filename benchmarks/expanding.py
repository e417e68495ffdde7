"""The speed of the expander and of SEAN."""

import numpy as np
import spacy
from spacy.util import minibatch

from spacy_textsim.text.words import find_lemma

from .corpora import Corpora
from .measuring import Row, race, time_once
from .question_systems import System, annotate, build, fit, read_set
from .questions import SETS, split_train
from .textcat_peer import load_textcat

TEXTS = 3000


def run(corpora: Corpora):
    parser = spacy.load("en_core_web_sm")
    parser.add_pipe("sif_vectorizer")
    expander = parser.add_pipe("semantic_unit_expander", config={"k": 35})
    seconds, _ = time_once(lambda: (expander.table, parser("A pasword for the boat")))
    yield Row("expander: seconds to the first text, once a process", seconds)
    for name in SETS:
        yield from _time_expander(corpora, name, parser, expander)
    yield from _time_sean(corpora, "banking77")


def _time_expander(corpora: Corpora, name: str, parser, expander):
    from gensim.models import KeyedVectors

    texts = np.random.default_rng(0).permutation(corpora.read_classes(name, "train")[0])
    texts, ours = texts[:TEXTS].tolist(), ["sif_vectorizer", expander.name]
    parsing, docs = time_once(lambda: list(parser.pipe(texts, disable=ours)))

    def expand_cold() -> None:
        expander.thesaurus.cache.clear()
        expander.thesaurus.speller.correct.cache_clear()
        find_lemma.cache_clear()
        list(expander.pipe(docs, batch_size=parser.batch_size))

    expanding = float(np.median([time_once(expand_cold)[0] for _ in range(3)]))
    yield Row(
        f"{name}: expander, cold cache, % on top of en_core_web_sm", 100 * expanding / parsing
    )

    words = expander.thesaurus.candidates.words.tolist()
    vectors = KeyedVectors(expander.table.width)
    vectors.add_vectors(words, expander.table.encode(words))
    vectors.fill_norms()
    some = docs[: TEXTS // 10]
    queries = expander.table.encode([u.text for doc in some for u in doc.spans["semantic_units"]])
    looping, _ = time_once(lambda: [vectors.most_similar([query], topn=35) for query in queries])
    peer = "gensim's most_similar, same words"
    yield Row(f"{name}: texts expanded a second", len(docs) / expanding, peer, len(some) / looping)


def _time_sean(corpora: Corpora, name: str):
    """The weights do not change SEAN's speed, so it is trained for a few steps only."""
    nlp, textcat = build(System("sean")), load_textcat(corpora, name)[0]
    train, dev = split_train(read_set(corpora, name, "train"), 0, few=True)
    sean, _ = fit(nlp, annotate(nlp, train), annotate(nlp, dev), 0, steps=5)
    test = read_set(corpora, name, "test")
    parts = [test.take(range(start, len(test.docs), 5)) for start in range(5)]
    tokenised = [[textcat.make_doc(doc.text) for doc in part.docs] for part in parts]
    theirs = textcat.get_pipe("textcat")

    def expand_and_predict(number: int) -> None:
        nlp.get_pipe("semantic_unit_expander").thesaurus.cache.clear()
        sean.predict(annotate(nlp, parts[number]).docs)

    works = [
        expand_and_predict,
        lambda number: sean.predict(parts[number].docs),
        lambda number: [theirs.predict(batch) for batch in minibatch(tokenised[number], 128)],
    ]
    whole, alone, peer = (len(tokenised[0]) / seconds for seconds in race(works, range(5)))
    yield Row("SEAN: texts a second, given parse and expansions", alone, "textcat ensemble", peer)
    yield Row("SEAN: texts a second, given the parse; cold cache", whole, "textcat ensemble", peer)
