"""The embedded scorer on pairs that it was not trained on, beside MiniLM's cosine."""

from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score

import spacy_textsim as textsim
from spacy_textsim.io.readers import read_rows
from spacy_textsim.pairs.metrics import measure_pairs

from .contenders import compute_cosines, load_minilm, make_pipeline
from .measuring import Row, race

FROZEN_PAIRS = Path(__file__).parents[1] / "assets" / "frozen_pairs.jsonl"


def run(corpora):
    nlp, minilm = make_pipeline("paraphrase_scorer"), load_minilm()
    pairs, labels = corpora.read_pairs("paws_wiki", "test")
    measures = measure_pairs(labels, textsim.compare(nlp, pairs))
    yield Row("PAWS, accuracy", 100 * measures["accuracy"])
    yield Row("PAWS, F1", 100 * measures["f"])
    yield Row("PAWS, calibration error", measures["calibration_error"])
    yield from _score_frozen_pairs(nlp)

    # Timed first, while no phrase of these texts is in our cache.
    mrpc = corpora.read_pairs("mrpc", "train")[0] + corpora.read_pairs("mrpc", "test")[0]
    yield _race("pairs a second, MRPC", nlp, minilm, mrpc, 1900)
    yield _race(
        "pairs a second, STS-B", nlp, minilm, corpora.read_pairs("stsb_en", "train")[0], 1900
    )
    natural = {
        "MRPC": corpora.read_pairs("mrpc", "test"),
        "Banking77 neighbours": pair_neighbours(*corpora.read_classes("banking77", "test")),
    }
    for name, (pairs, labels) in natural.items():
        ours, theirs = textsim.compare(nlp, pairs), compute_cosines(minilm, pairs)
        yield Row(
            f"{name}, AUC", roc_auc_score(labels, ours), "MiniLM", roc_auc_score(labels, theirs)
        )


def pair_neighbours(texts, intents):
    """Each text with its nearest by TF-IDF, which favours neither contender."""
    counts = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    nearest = ((counts @ counts.T).toarray() - 2 * np.eye(len(texts))).argmax(axis=1)
    pairs = [(text, texts[row]) for text, row in zip(texts, nearest, strict=True)]
    return pairs, intents == intents[nearest]


def _score_frozen_pairs(nlp):
    rows = read_rows(FROZEN_PAIRS)
    labels, kinds = np.array(rows.values("label")), np.array(rows.values("kind"))
    scores = textsim.compare(nlp, rows.text_pairs())
    is_right = (scores >= 0.5) == labels
    yield Row("frozen pairs, calibration error", measure_pairs(labels, scores)["calibration_error"])
    for label, outcome in enumerate(("look-alikes rejected", "rewordings accepted")):
        chosen = labels == label
        yield Row(f"frozen pairs, % of {chosen.sum()} {outcome}", 100 * is_right[chosen].mean())
        for kind in np.unique(kinds[chosen]):
            results = is_right[chosen & (kinds == kind)]
            yield Row(f"- {kind}, % of {len(results)}", 100 * results.mean())


def _race(measure, nlp, minilm, pairs, size):
    parts = [pairs[start : start + size] for start in range(0, 3 * size, size)]
    works = [lambda part: textsim.compare(nlp, part), lambda part: compute_cosines(minilm, part)]
    ours, theirs = race(works, parts)
    return Row(measure, size / ours, "MiniLM", size / theirs)
