"""Whether names are true, strays are left out, new subjects are noticed and alarms are rare."""

import re

import numpy as np

from spacy_textsim.io.readers import read_rows
from spacy_textsim.topics.finder import find_topics
from spacy_textsim.topics.trends import follow

from .contenders import make_pipeline
from .measuring import Row
from .sources import require
from .topics import SEEDS, SETS, read_intents

REQUESTS, STRAYS = 5000, 150
SHUFFLES = 500


def run(corpora):
    nlp = make_pipeline()
    texts = corpora.read_classes("airline-complaints", "all")[0]
    found = find_topics(nlp, texts)
    yield measure_names("airline-complaints", found, texts)
    yield from measure_alarms(found)
    wiki = read_rows(require(corpora.folder, "open_text") / "en_wikisplit.txt.gz").texts()
    for name in SETS:
        requests, rng = read_intents(corpora, name, "train")[0], np.random.default_rng(10)
        texts = [requests[row] for row in rng.choice(len(requests), REQUESTS, replace=False)]
        texts += [wiki[row] for row in rng.choice(len(wiki), STRAYS, replace=False)]
        found = find_topics(nlp, texts)
        is_other = found.topic_of < 0
        yield measure_names(name, found, texts)
        yield Row(f"Wikipedia sentences left out, {name}, %", 100 * is_other[REQUESTS:].mean())
        yield Row(f"requests with a topic, {name}, %", 100 - 100 * is_other[:REQUESTS].mean())
        held, others = np.mean([measure_novelty(nlp, corpora, name, seed) for seed in SEEDS], 0)
        yield Row(f"rows of held-back intents marked new, {name}, %", held)
        yield Row(f"other rows marked new, {name}, %", others)


def measure_names(name, found, texts):
    """By a search of the rows as they stand, not by the shares that the topics report."""
    shares = []
    for number, topic in enumerate(found.topics):
        own = [texts[row] for row in np.flatnonzero(found.topic_of == number)]
        for phrase in re.sub(r" ?\(topic \d+\)", "", topic.label).split(", "):
            pattern = re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)", re.IGNORECASE)
            shares.append(np.mean([bool(pattern.search(text)) for text in own]))
    rate = 100 * np.mean(np.array(shares) >= 0.1)
    return Row(f"phrases of names that are in a tenth of the rows, {name}, %", rate)


def measure_alarms(found):
    """Random dates over half a year; then one topic in turn has half its rows in the last fifth."""
    rng, count, alarms, noticed = np.random.default_rng(0), len(found.topics), [], []

    def list_rising(days):
        times = np.datetime64("2026-01-05T00:00:00") + days.astype("m8[D]")
        return [rise.topic for rise in follow(found.topic_of, count, times).findings]

    for shuffle in range(SHUFFLES):
        days = rng.integers(0, 180, len(found.topic_of))
        alarms.append(bool(list_rising(days)))
        own = np.flatnonzero(found.topic_of == shuffle % count)
        days[own] = np.where(rng.random(len(own)) < 0.5, 144 + days[own] // 5, days[own] * 4 // 5)
        noticed.append(shuffle % count in list_rising(days))
    yield Row("files with shuffled dates that raise any alarm, %", 100 * np.mean(alarms))
    yield Row("topics whose rate grew fourfold that are reported, %", 100 * np.mean(noticed))


def measure_novelty(nlp, corpora, name, seed):
    """The first run reads train without a tenth of the intents, and the second all of test."""
    (texts, labels), (later, later_labels) = (
        read_intents(corpora, name, split) for split in ("train", "test")
    )
    intents, rng = np.unique(labels), np.random.default_rng(10 + seed)
    held = rng.choice(intents, round(len(intents) / 10), replace=False)
    rows = rng.choice(np.flatnonzero(~np.isin(labels, held)), REQUESTS, replace=False)
    saved = find_topics(nlp, [texts[row] for row in rows]).to_pipeline()
    is_new, is_held = find_topics(saved, later).is_new, np.isin(later_labels, held)
    return 100 * is_new[is_held].mean(), 100 * is_new[~is_held].mean()
