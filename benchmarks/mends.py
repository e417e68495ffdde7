"""The five weaknesses that SEAN's paper admits, each with and without its mend."""

import numpy as np

from .contenders import make_pipeline
from .corpora import Corpora
from .measuring import Row
from .paper003 import SIZES, SYSTEMS
from .question_systems import Outcome, System, get_outcomes
from .questions import SETS
from .textcat_peer import load_textcat

SEAN, SVM = SYSTEMS["SEAN, `sean.cfg`"], SYSTEMS["SVM"]
AS_IN_PAPER = SYSTEMS["SVM with expansion"]
WEIGHED = AS_IN_PAPER.change("semantic_unit_expander", min_unit_weight=0.35)
CHOSEN = WEIGHED.change(
    "semantic_unit_expander", k=max(SIZES), min_similarity=None, correct_spelling=True
).change("sif_classifier", expansion_shares=[0.0, 0.15, 0.4], expansion_sizes=[10, 3, 50])


def run(corpora: Corpora):
    for name in SETS:
        yield from _measure_accuracy_and_typos(corpora, name)
        yield from _measure_expansion(corpora, name)
        yield from _measure_runners_up(get_outcomes(corpora, SEAN, name, few=False), name)
    yield from _measure_abstention(corpora)


def _average(corpora: Corpora, system: System, name: str, few: bool, split: str = "test") -> float:
    return np.mean([o.measure_accuracy(split) for o in get_outcomes(corpora, system, name, few)])


def _measure_accuracy_and_typos(corpora: Corpora, name: str):
    def measure_loss(system: System) -> float:
        clean, typos = (_average(corpora, system, name, False, s) for s in ("test", "typos"))
        return clean - typos

    texts, labels = corpora.read_classes(name, "test")
    docs = load_textcat(corpora, name)[0].pipe(texts)
    theirs = 100 * np.mean([max(doc.cats, key=doc.cats.get) for doc in docs] == labels)
    ours = _average(corpora, SEAN, name, False)
    yield Row(f"{name}: SEAN's accuracy", ours, "textcat ensemble", theirs)
    for title in ("SEAN", "SVM"):
        peer = f"the paper's {title}, on en_core_web_lg", measure_loss(SYSTEMS[title])
        yield Row(f"{name}: points lost to typos", measure_loss(SEAN), *peer)


def _measure_expansion(corpora: Corpora, name: str):
    plain, paper, weighed, chosen = (
        _average(corpora, system, name, True) for system in (SVM, AS_IN_PAPER, WEIGHED, CHOSEN)
    )
    title = f"{name}, 10 a class, SVM on en_core_web_lg"
    yield Row(f"{title}: the paper's expansion", paper, "no expansion", plain)
    yield Row(f"{title}: units by SIF weight", weighed, "every unit", paper)
    yield Row(f"{title}: also a floor, and k chosen on dev", chosen, "k = 35", weighed)


def _measure_runners_up(outcomes: list[Outcome], name: str):
    scores, hits = [], []
    for outcome in outcomes:
        order = np.argsort(-outcome.test, axis=1)[:, :3]
        scores.append(np.take_along_axis(outcome.test, order, axis=1))
        hits.append(outcome.labels[order] == outcome.truths[:, None])
    scores, hits = np.vstack(scores), np.vstack(hits)
    for place, title in enumerate(("best", "second", "third")):
        found, promised = 100 * hits[:, place].mean(), 100 * scores[:, place].mean()
        yield Row(f"{name}: SEAN's {title} class is right, %", found, "its mean score", promised)


def _measure_abstention(corpora: Corpora):
    """TREC's questions are off topic for a bank."""
    nlp = make_pipeline("sif_classifier")
    classifier = nlp.get_pipe("sif_classifier").fit(*corpora.read_classes("banking77", "train"))
    off_topic, on_topic = (corpora.read_classes(name, "test")[0] for name in SETS)
    for abstention in (classifier.abstention, 0.05):
        refused, lost = (
            100 * classifier.classify(texts, abstention=abstention).count(None) / len(texts)
            for texts in (off_topic, on_topic)
        )
        title = f"sif_classifier, abstention {abstention}: off-topic questions given no class, %"
        yield Row(title, refused, "bank questions", lost)
