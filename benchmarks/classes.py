"""Test accuracy of the default classifier, beside fastText, SetFit and spaCy's textcat."""

from pathlib import Path

import numpy as np
import spacy
import srsly

from spacy_textsim.classes.training import train_classifier
from spacy_textsim.pairs.metrics import measure_calibration_error

from .class_peers import classify_with_fasttext, classify_with_setfit, train_fasttext
from .contenders import MINILM
from .measuring import Row, time_once
from .textcat_peer import load_textcat

OUT_OF_SCOPE = "oos"
SHOTS, SEEDS = 10, range(5)
STRICT_ABSTENTION = 0.03


def train_default(texts, labels, **options):
    nlp, _ = train_classifier(spacy.blank("en"), texts, labels, **options)
    return nlp.get_pipe("sif_classifier")


def read_in_scope(corpora, name, split):
    texts, labels = corpora.read_classes(name, split)
    return take((texts, labels), np.flatnonzero(labels != OUT_OF_SCOPE))


def take(rows, positions):
    return [rows[0][position] for position in positions], rows[1][positions]


def take_shots(rows, seed):
    order = np.random.default_rng(seed).permutation(len(rows[1]))
    return take(
        rows,
        np.concatenate([order[rows[1][order] == label][:SHOTS] for label in np.unique(rows[1])]),
    )


def list_others(rows, few):
    """The training texts that are not among the few labelled ones."""
    labelled = set(few[0])
    return [text for text in rows[0] if text not in labelled]


def score(predicted, labels) -> float:
    return 100 * np.mean(np.array(predicted) == labels)


def measure_doubt(classifier, texts) -> float:
    head = classifier.encoder_head
    return 100 * head.doubts(classifier.score_texts(texts, None)).mean() if head else 0


def run_setfit(name, training, test) -> tuple[float, list[str]]:
    """Its seconds to train and predict, and its labels. Cached, because it takes minutes."""
    path = Path("cache/setfit", f"{name}_timed.json")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(path, time_once(lambda: classify_with_setfit(training, test[0])))
    return srsly.read_json(path)


def score_setfit(name, training, test) -> float:
    return score(run_setfit(name, training, test)[1], test[1])


def run_ours(corpora):
    for name in ("banking77", "clinc150", "trec"):
        training, (texts, labels) = (
            read_in_scope(corpora, name, part) for part in ("train", "test")
        )
        classifier = train_default(*training)
        probabilities, predicted = classifier.predict(texts, abstention=0)
        peer = classify_with_fasttext(train_fasttext(*training), texts)
        yield Row(name, score(predicted, labels), "fastText", score(peer, labels))
        alone = classifier.classify(texts, abstention=0, encoder="none")
        yield Row(f"{name}, the table alone", score(alone, labels))
        yield Row(f"{name}, share that the encoder reads", measure_doubt(classifier, texts))
        yield Row(f"{name}, default abstention", score(classifier.classify(texts), labels))
        error = measure_calibration_error(np.array(predicted) == labels, probabilities.max(axis=1))
        yield Row(f"{name}, calibration error", error)
        if name == "clinc150":
            others = [
                text
                for text, label in zip(*corpora.read_classes(name, "test"), strict=True)
                if label == OUT_OF_SCOPE
            ]
            for share in (classifier.abstention, STRICT_ABSTENTION):
                kept, refused = (
                    classifier.classify(part, abstention=share) for part in (texts, others)
                )
                yield Row(f"{name} in scope, abstention {share}", score(kept, labels))
                yield Row(
                    f"{name} out of scope refused, abstention {share}",
                    100 * refused.count(None) / len(refused),
                )


def run_few(corpora):
    training, (texts, labels) = (
        read_in_scope(corpora, "banking77", part) for part in ("train", "test")
    )
    few = [take_shots(training, seed) for seed in SEEDS]
    trainers = {
        "": lambda rows: train_default(*rows),
        ", the others unlabelled": lambda rows: train_default(
            *rows, unlabelled=list_others(training, rows)
        ),
        ", MiniLM": lambda rows: train_default(*rows, encoder=MINILM),
    }
    for kind, train in trainers.items():
        ours = [score(train(rows).classify(texts, abstention=0), labels) for rows in few]
        yield Row(f"banking77, {SHOTS} a class{kind}, mean of five", np.mean(ours))
        yield Row(f"banking77, {SHOTS} a class{kind}, the first", ours[0])
    peer = [score(classify_with_fasttext(train_fasttext(*rows), texts), labels) for rows in few]
    yield Row(f"fastText, banking77, {SHOTS} a class, mean of five", np.mean(peer))


def run_peers(corpora):
    training, test = (read_in_scope(corpora, "banking77", part) for part in ("train", "test"))
    seconds, predicted = run_setfit("few", take_shots(training, SEEDS[0]), test)
    yield Row(f"SetFit, banking77, {SHOTS} a class, the first", score(predicted, test[1]))
    yield Row("its seconds to train and predict", seconds)
    yield Row("SetFit, banking77", score_setfit("banking77", training, test))
    for name in ("banking77", "trec"):
        test = read_in_scope(corpora, name, "test")
        docs = load_textcat(corpora, name)[0].pipe(test[0])
        yield Row(
            f"textcat ensemble, {name}",
            score([max(doc.cats, key=doc.cats.get) for doc in docs], test[1]),
        )


def run(corpora):
    yield from run_ours(corpora)
    yield from run_few(corpora)
    yield from run_peers(corpora)
