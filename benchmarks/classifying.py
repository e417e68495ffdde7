"""How fast the classifier trains and predicts."""

import random
import time
from functools import partial

import numpy as np

from .class_peers import flatten, train_fasttext
from .classes import list_others, read_in_scope, take_shots, train_default
from .measuring import Row, race, time_once
from .textcat_peer import load_textcat

MANY_ROWS = 200_000
MANY_CLASSES, ROWS_A_CLASS = 1000, 5


def run(corpora):
    texts, labels = read_in_scope(corpora, "banking77", "train")
    train_default(texts[::20], labels[::20])  # Compiles, if this is the first use.
    start = time.process_time()
    seconds, classifier = time_once(lambda: train_default(texts, labels))
    processor_seconds = time.process_time() - start
    yield Row("seconds to train on Banking77", seconds)
    peer_seconds = load_textcat(corpora, "banking77")[1]
    yield Row("the same in processor seconds", processor_seconds, "textcat ensemble", peer_seconds)

    few = take_shots((texts, labels), 0)
    for kind, others in {
        "": [],
        ", the others unlabelled": list_others((texts, labels), few),
    }.items():
        seconds = time_once(partial(train_default, *few, unlabelled=others))[0]
        yield Row(f"seconds to train on ten a class{kind}", seconds)

    # fastText gets its texts already in lower case and on one line.
    model, unseen = train_fasttext(texts, labels), list(map(flatten, corpora.read_open_text("en")))
    in_domain = list(map(flatten, read_in_scope(corpora, "banking77", "test")[0]))
    inputs = {
        "50,000 texts of any kind": [unseen[start::5][:50_000] for start in range(5)],
        "Banking77's 3,080 test texts": [in_domain] * 5,
        "ten of those a call": [in_domain[start::308] for start in range(308)],
    }
    for name, parts in inputs.items():
        works = [classifier.classify, partial(classifier.classify, encoder="none"), model.predict]
        ours, table, theirs = (len(parts[0]) / taken for taken in race(works, parts))
        yield Row(f"texts a second, {name}", ours, "fastText", theirs)
        yield Row("the same by the table alone", table, "fastText", theirs)

    # A class is an intent of Banking77 together with the first words of another text.
    rng, intents = random.Random(0), sorted(set(labels))
    by_intent = [[texts[row] for row in np.flatnonzero(labels == intent)] for intent in intents]
    narrow = [
        (" ".join([text, *unseen[number].split()[:2]]), number)
        for number in range(MANY_CLASSES)
        for text in rng.sample(by_intent[number % len(intents)], ROWS_A_CLASS)
    ]
    yield Row(
        f"seconds to train {MANY_CLASSES:,} classes on {len(narrow):,} rows",
        time_once(lambda: train_default(*zip(*narrow, strict=True)))[0],
    )

    # Each row is a Banking77 text with a few words of other text, so that the vocabulary grows.
    picks = [rng.randrange(len(texts)) for _ in range(MANY_ROWS)]
    many = [" ".join([texts[pick], *rng.choice(unseen).split()[:5]]) for pick in picks]
    yield Row(
        f"seconds to train on {MANY_ROWS:,} rows",
        time_once(lambda: train_default(many, labels[picks]))[0],
    )
