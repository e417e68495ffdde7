"""Classes by name beside MiniLM's nearest name, and `--next` beside a random choice."""

import numpy as np
import spacy

from spacy_textsim.classes.labelling.classification import classify
from spacy_textsim.classes.labelling.names import read_names
from spacy_textsim.classes.labelling.next_rows import choose_next
from spacy_textsim.classes.training import train_classifier

from .classes import read_in_scope, score, take
from .contenders import load_minilm
from .measuring import Row

COMPLAINTS = "Customer Service Issue", "Late Flight", "Cancelled Flight", "Lost Luggage"
FIRST_LABELS, BATCH, BATCHES, SEEDS = 150, 150, 2, range(3)


def list_named_sets(corpora):
    for name in ("banking77", "clinc150"):
        yield name, read_in_scope(corpora, name, "test")
    complaints = corpora.read_classes("airline-complaints", "all")
    yield (
        "airline, four reasons",
        take(complaints, np.flatnonzero(np.isin(complaints[1], COMPLAINTS))),
    )


def run_names(corpora, minilm):
    for name, (texts, labels) in list_named_sets(corpora):
        names = read_names(np.unique(labels))
        cosines = minilm(texts) @ minilm([wording for (wording,) in names.wordings]).T
        nearest = score(np.array(names.classes)[cosines.argmax(axis=1)], labels)
        ours = score(classify(spacy.blank("en"), texts, classes=names.classes).labels, labels)
        yield Row(f"{name}, by names", ours, "MiniLM's nearest name", nearest)


def train(rows, known):
    return train_classifier(spacy.blank("en"), *take(rows, np.flatnonzero(known)))[0]


def label_in_batches(training, test, seed, is_random):
    """The accuracy after each batch."""
    order = np.random.default_rng(seed).permutation(len(training[1]))
    texts, labels = take(training, order)
    known = np.arange(len(texts)) < FIRST_LABELS
    nlp = train((texts, labels), known)
    for _ in range(BATCHES):
        if is_random:
            known[: known.sum() + BATCH] = True
        else:
            known[choose_next(nlp, texts, BATCH, labels=np.where(known, labels, "")).rows] = True
        nlp = train((texts, labels), known)
        yield score(classify(nlp, test[0], abstention=0).labels, test[1])


def run_next(corpora):
    for name in ("banking77", "clinc150"):
        parts = [read_in_scope(corpora, name, part) for part in ("train", "test")]
        ours, at_random = (
            np.mean([list(label_in_batches(*parts, seed, is_random)) for seed in SEEDS], axis=0)
            for is_random in (False, True)
        )
        for batch in range(BATCHES):
            count = FIRST_LABELS + (batch + 1) * BATCH
            yield Row(f"{name}, {count} labels by --next", ours[batch], "random", at_random[batch])


def run(corpora):
    yield from run_names(corpora, load_minilm())
    yield from run_next(corpora)
