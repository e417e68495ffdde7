"""How well topics agree with the intents, beside BERTopic. Misfits count as one more topic."""

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from spacy_textsim.topics.finder import find_topics

from .contenders import make_pipeline
from .measuring import Row
from .topic_peer import find_peer_topics

SETS = ("banking77", "clinc150")
SEEDS = range(3)


def read_intents(corpora, name, split):
    texts, labels = corpora.read_classes(name, split)
    in_scope = labels != "oos"
    return [text for text, kept in zip(texts, in_scope, strict=True) if kept], labels[in_scope]


def run(corpora):
    nlp = make_pipeline()
    for name in SETS:
        texts, labels = read_intents(corpora, name, "test")
        peer = 100 * normalized_mutual_info_score(labels, find_peer_topics(f"{name}_test", texts))
        for title, settings in {"defaults": {}, "no misfits": {"min_fit": 0}}.items():
            runs = (find_topics(nlp, texts, seed=seed, **settings).topic_of for seed in SEEDS)
            ours = 100 * np.mean([normalized_mutual_info_score(labels, one) for one in runs])
            yield Row(f"NMI, {name} test, {title}", ours, "BERTopic, outliers reassigned", peer)
