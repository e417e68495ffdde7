"""How to set up and read each component, for the checks that all must pass."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_textsim import find_topics, join_pair
from spacy_textsim.io.readers import read_rows
from spacy_textsim.phrases.training.labelled_phrases import make_phrase_docs
from tests.conftest import TICKETS


class Case(NamedTuple):
    factory: str
    needs: list[str]
    prepare: Callable[[str], str]
    read: Callable[..., object]
    other_key: str
    teach: Callable[..., None] | None = None


def read_spans(doc, key):
    """The group as one row of numbers."""
    group = doc.spans[key]
    row = [*(edge for span in group for edge in (span.start, span.end)), *group.attrs["scores"]]
    return np.pad(np.array(row, float), (0, 30 - len(row)))


def read_classes(doc, key="predicted"):
    labels = sorted(set(ROWS.values("label")))
    prefix, label = "" if key == "predicted" else f"{key}:", doc._.get(f"{key}_label")
    return [doc.cats[prefix + name] for name in labels] + [[*labels, None].index(label)]


def read_filter(doc, key="keywords"):
    name = "is_filtered" if key == "keywords" else f"{key}_is_filtered"
    return [*read_spans(doc, key), sum(token.i for token in doc if token._.get(name))]


def read_expansions(doc, key="expansions"):
    pairs = [pair for unit in doc._.get(key) for pair in unit]
    return [
        sum(weight for _, weight in pairs),
        zlib.crc32(str([word for word, _ in pairs]).encode()),
    ]


def read_topic(doc, key="topic"):
    label = zlib.crc32(f"{doc._.get(f'{key}_label')} {doc._.get(f'{key}_group')}".encode())
    return [doc._.get(key), doc._.get(f"{key}_fit"), label]


def teach_topics(nlp, assigner):
    taught = find_topics(nlp, ROWS.texts(), encoder="none").to_pipeline()
    assigner.from_bytes(taught.get_pipe(assigner.name).to_bytes())


def teach_classes(nlp, component):
    component.fit(ROWS.texts(), ROWS.values("label"))


def teach_phrases(nlp, tagger):
    posts = read_rows(TICKETS.with_name("posts.jsonl"))
    docs = make_phrase_docs(posts.texts(), posts.values("keyphrases"), nlp, "posts")
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
    fix_random_seed(0)
    tagger.initialize(lambda: examples)
    optimizer = Adam(0.01)
    for _ in range(10):
        tagger.update(examples, sgd=optimizer)


CASES = [
    Case("sif_vectorizer", [], str, lambda doc, key="sif": doc._.get(f"{key}_vector"), "other"),
    Case(
        "sentence_encoder", [], str, lambda doc, key="sentence": doc._.get(f"{key}_vector"), "other"
    ),
    Case(
        "paraphrase_scorer",
        ["sif_vectorizer"],
        lambda text: join_pair(text, "My new card has not come"),
        lambda doc, key="PARAPHRASE": doc.cats[key],
        "OTHER",
    ),
    Case("variance_word_filter", ["sif_vectorizer"], str, read_filter, "other", teach_classes),
    Case("sif_classifier", ["sif_vectorizer"], str, read_classes, "other", teach_classes),
    Case(
        "keyphrase_tagger",
        ["sif_vectorizer"],
        str,
        lambda doc, key="keyphrases": read_spans(doc, key),
        "other",
        teach_phrases,
    ),
    Case(
        "keyphrase_ranker",
        ["sif_vectorizer"],
        str,
        lambda doc, key="keyphrases": read_spans(doc, key),
        "other",
    ),
    Case(
        "semantic_unit_expander",
        ["attribute_ruler", "sif_vectorizer"],
        str,
        read_expansions,
        "other",
    ),
    Case("topic_assigner", ["sif_vectorizer"], str, read_topic, "other", teach_topics),
]
CONFIGS = {"variance_word_filter": {"cut_rates": [0.3]}, "keyphrase_tagger": {"threshold": 0.0}}
ROWS = read_rows(TICKETS)
TEXTS = ["My new card hasn't come", "Refund 20 euros", "Where is order QX-4471?", "Thanks!"]


def add_needs(case, nlp):
    for name in case.needs:
        component = nlp.add_pipe(name)
        if name == "attribute_ruler":  # It stands in for a tagger.
            component.add([[{}]], {"POS": "X"})
            component.add([[{"LENGTH": {">": 3}}]], {"POS": "NOUN"})
    return nlp


@cache
def get_weights(factory):
    (case,) = (case for case in CASES if case.factory == factory)
    nlp = add_needs(case, spacy.blank("en"))
    case.teach(nlp, nlp.add_pipe(factory, config=CONFIGS.get(factory, {})))
    return nlp.get_pipe(factory).to_bytes()


def add(case, nlp, name=None, **config):
    component = nlp.add_pipe(case.factory, name, config=CONFIGS.get(case.factory, {}) | config)
    if case.teach:
        component.from_bytes(get_weights(case.factory))
    return nlp


def build(case, nlp=None):
    return add(case, add_needs(case, nlp or spacy.blank("en")))


def run(case, nlp, texts=TEXTS, **options):
    return np.array([case.read(doc) for doc in nlp.pipe(map(case.prepare, texts), **options)])
