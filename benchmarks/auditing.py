"""Flipped labels among the most doubted tenth, beside cleanlab on MiniLM's vectors."""

import numpy as np
import spacy

from spacy_textsim.classes.audit.finder import audit

from .contenders import load_minilm
from .measuring import Row

SEEDS = range(3)
# Of 1, 3, 10 and 30, the best for cleanlab on another draw.
PEER_COST = 3


def flip(labels, seed):
    """A tenth of the labels, each to another class at random, and which those are."""
    random, count = np.random.default_rng(seed), labels.max() + 1
    is_flipped = random.permutation(len(labels)) < len(labels) // 10
    others = (labels + random.integers(1, count, len(labels))) % count
    return np.where(is_flipped, others, labels), is_flipped


def doubt_with_cleanlab(vectors, labels):
    from cleanlab.rank import get_label_quality_scores
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    model = LogisticRegression(C=PEER_COST, max_iter=300)
    probabilities = cross_val_predict(model, vectors, labels, cv=5, method="predict_proba")
    return 1 - get_label_quality_scores(labels, probabilities)


def measure_precision(doubts, is_flipped) -> float:
    return 100 * is_flipped[np.argsort(-doubts)[: is_flipped.sum()]].mean()


def run(corpora):
    texts, names = corpora.read_classes("banking77", "train")
    truth, vectors = np.unique(names, return_inverse=True)[1], load_minilm()(texts)
    figures = []
    for seed in SEEDS:
        labels, is_flipped = flip(truth, seed)
        found = audit(spacy.blank("en"), texts, labels)
        doubts = found.doubts, doubt_with_cleanlab(vectors, labels)
        mended = 100 * np.mean((found.suggested_labels == truth)[is_flipped])
        figures.append([*(measure_precision(one, is_flipped) for one in doubts), mended])
    ours, theirs, mended = np.mean(figures, axis=0)
    yield Row("banking77, flipped among the most doubted", ours, "cleanlab on MiniLM", theirs)
    yield Row("banking77, flipped labels whose suggestion is right", mended)
