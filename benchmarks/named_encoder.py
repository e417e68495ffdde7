"""The jobs on German, Spanish and French test sets, with one option and no table of their own."""

from functools import partial

import numpy as np
from sklearn.metrics import f1_score

import spacy_textsim as textsim
from spacy_textsim.vectors.job_encoder import settle_choice

from .classes import take_shots
from .contenders import make_pipeline
from .job_encoders import format_scores, score_classes, score_search, score_topics
from .likely_files import join_tiers

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
HEADER = ("named_encoder", "With the encoder")
MIN_GRADE = 4


def run(corpora):
    named = settle_choice(make_pipeline(), MODEL)
    training, test = (corpora.read_classes("multiatis-de", split) for split in ("train", "test"))
    few = take_shots(training, 0)
    jobs = {
        "topics, multiatis-de, NMI": partial(score_topics, *test),
        "classes, multiatis-de, ten a class": partial(score_classes, few, test),
        "classes, multiatis-de": partial(score_classes, training, test),
    }
    for name in ("stsb-de", "stsb-es", "stsb-fr"):
        pairs, grades = corpora.read_pairs(name, "test")
        jobs[f"search, {name}, MRR at 10"] = partial(score_partner_search, pairs, grades)
        jobs[f"dedupe, {name}, F1"] = partial(score_duplicates, pairs, grades)
    for title, measure in jobs.items():
        yield format_scores(title, [measure(named)])


def score_duplicates(pairs, grades, encoder):
    """All the texts are one file. A highly graded pair should share a group, sure or likely."""
    texts, rows = np.unique(pairs, return_inverse=True)
    pointers = join_tiers(textsim.find_duplicates(make_pipeline(), texts.tolist(), encoder=encoder))
    groups = np.where(pointers < 0, np.arange(len(texts)), pointers)[rows.reshape(-1, 2)]
    return f1_score(grades >= MIN_GRADE, groups[:, 0] == groups[:, 1])


def score_partner_search(pairs, grades, encoder):
    """The first text of a highly graded pair looks for its partner among all the second texts."""
    texts, partners = list(dict.fromkeys(second for _, second in pairs)), {}
    for (first, second), grade in zip(pairs, grades, strict=True):
        if grade >= MIN_GRADE and first != second:
            partners.setdefault(first, set()).add(second)
    return score_search(texts, texts, list(partners), partners.values(), encoder)
