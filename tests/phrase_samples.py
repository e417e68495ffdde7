"""A small keyphrase tagger, trained in about a second."""

from pathlib import Path

import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_textsim.io.readers import read_rows
from spacy_textsim.phrases.training.rows import PhraseReader

POSTS = Path(__file__).parents[1] / "assets" / "posts.jsonl"


def make_examples(nlp, count=None):
    docs = PhraseReader(nlp).read_rows(read_rows(POSTS))[:count]
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]


def fit(nlp, examples, steps=30):
    fix_random_seed(0)
    optimizer = nlp.initialize(lambda: examples, sgd=Adam(0.01))
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    return nlp


def train_tagger(count=20, steps=30, **settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("keyphrase_tagger", config=settings)
    return fit(nlp, make_examples(nlp, count), steps)
