"""How well topics agree with the intents, beside BERTopic. Misfits count as one more topic."""

from sklearn.metrics import normalized_mutual_info_score

from spacy_textsim.topics.finder import find_topics

from .contenders import make_pipeline
from .measuring import Row
from .topic_peer import find_peer_topics

SETS = ("banking77", "clinc150")


def read_intents(corpora, name, split):
    texts, labels = corpora.read_classes(name, split)
    in_scope = labels != "oos"
    return [text for text, kept in zip(texts, in_scope, strict=True) if kept], labels[in_scope]


def run(corpora):
    nlp = make_pipeline()
    for name in SETS:
        texts, labels = read_intents(corpora, name, "test")
        contests = {"defaults": {}, "no misfits": {"min_fit": 0}}
        peer = find_peer_topics(f"{name}_test", texts)
        for (contest, settings), theirs in zip(contests.items(), peer, strict=True):
            ours = find_topics(nlp, texts, **settings).topic_of
            scores = [100 * normalized_mutual_info_score(labels, one) for one in (ours, theirs)]
            yield Row(f"NMI, {name} test, {contest}", scores[0], "BERTopic", scores[1])
