"""What each job gains by the embedded encoder, on test sets."""

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

import spacy_textsim as textsim
from spacy_textsim.classes.labels import read_classes
from spacy_textsim.classes.training import train_classes
from spacy_textsim.io.options import ReadOptions
from spacy_textsim.nn.configs import choose_config
from spacy_textsim.pairs.training.labelled_pairs import read_splits
from spacy_textsim.pairs.training.scorer import train_pairs

from .classes import read_in_scope, take_shots
from .contenders import make_pipeline

HEADER = ("job_encoders", "The table alone", "The default")


def run(corpora):
    training, test = (read_in_scope(corpora, "banking77", split) for split in ("train", "test"))
    few = take_shots(training, 0)
    jobs = {
        "topics, Banking77, NMI": lambda encoder: score_topics(*test, encoder),
        "classes, Banking77, ten a class": lambda encoder: score_classes(few, test, encoder),
        "classes, Banking77": lambda encoder: score_classes(training, test, encoder),
        "pairs, MRPC, accuracy": lambda encoder: score_pairs(corpora, encoder),
    }
    for title, measure in jobs.items():
        yield format_scores(title, map(measure, ("none", None)))


def format_scores(title, scores):
    return f"| {title} | {' | '.join(f'{100 * score:.1f}' for score in scores)} |"


def score_search(texts, ids, queries, relevant, encoder):
    """The mean reciprocal rank among ten hits, leaving out the texts that equal the query."""
    index, ranks = textsim.Index(make_pipeline(), encoder=encoder), []
    index.add(texts, ids)
    for query, hits, right in zip(queries, index.search(queries, 20), relevant, strict=True):
        is_right = [hit.id in right for hit in hits if hit.text != query][:10]
        ranks.append(1 / (is_right.index(True) + 1) if any(is_right) else 0)
    return np.mean(ranks)


def score_topics(texts, labels, encoder):
    found = textsim.find_topics(make_pipeline(), texts, encoder=encoder)
    return normalized_mutual_info_score(labels, found.topic_of)


def score_classes(training, test, encoder):
    config = choose_config(None, "classes.cfg", None)
    nlp, _ = train_classes(config, read_classes(*training), None, encoder=encoder)
    return np.mean(test[1] == nlp.get_pipe("sif_classifier").classify(test[0], abstention=0))


def score_pairs(corpora, encoder):
    splits = read_splits(corpora.find("mrpc", "train"), None, ReadOptions(), None, "label")
    nlp = train_pairs(choose_config(None, "paraphrase_fast.cfg", None), *splits, encoder=encoder)
    pairs, labels = corpora.read_pairs("mrpc", "test")
    return np.mean((textsim.compare(nlp, pairs) >= 0.5) == labels)
