"""Accuracy against speed on three test sets, measured here and drawn into docs/chart.png."""

from functools import partial

import numpy as np
import spacy
from matplotlib.figure import Figure

from spacy_textsim.io.readers import read_rows
from spacy_textsim.phrases.extractor import list_keyphrases
from spacy_textsim.tables.weighted import normalize

from . import classes, languages
from .class_peers import classify_with_fasttext, train_fasttext
from .contenders import load_minilm, load_model2vec, make_pipeline
from .measuring import race
from .phrase_peers import load_keybert, load_yake
from .phrase_scores import score_stemmed_f1
from .ranking import extract_once
from .textcat_peer import load_textcat

HEADER = "Task", "Tool", "Score", "Texts a second"
OURS = "spacy-textsim"
# The slow tools are timed on fewer texts, so that the run stays short.
MANY, FEW = 50_000, 500


def measure_speed(work, texts, size):
    work(texts[-20:])
    return size / race([work], [texts[start::3][:size] for start in range(3)])[0]


def compare_vectors(corpora, texts):
    table = make_pipeline().get_pipe("sif_vectorizer").table
    large = spacy.load("en_core_web_lg")
    tools = {
        OURS: (table.encode, MANY),
        "model2vec, our table": (load_model2vec(table).encode, MANY),
        "MiniLM": (load_minilm(), FEW),
        "en_core_web_lg": (
            lambda some: normalize(np.array([large.make_doc(text).vector for text in some])),
            4 * FEW,
        ),
    }
    for name, (encode, size) in tools.items():
        yield (
            name,
            languages.score(encode, *corpora.read_pairs("stsb_en", "test")),
            measure_speed(encode, texts, size),
        )


def compare_classifiers(corpora, texts):
    training, test = (corpora.read_classes("banking77", split) for split in ("train", "test"))
    ours, fasttext = classes.train_default(*training), train_fasttext(*training)
    textcat = load_textcat(corpora, "banking77")[0]
    tools = {
        OURS: (lambda some: ours.classify(some, abstention=0), MANY),
        "with --encoder none": (partial(ours.classify, abstention=0, encoder="none"), MANY),
        "fastText": (lambda some: classify_with_fasttext(fasttext, some), MANY),
        "spaCy textcat": (
            lambda some: [max(doc.cats, key=doc.cats.get) for doc in textcat.pipe(some)],
            2 * FEW,
        ),
    }
    for name, (classify, size) in tools.items():
        yield name, classes.score(classify(test[0]), test[1]), measure_speed(classify, texts, size)


def compare_extractors(corpora, texts):
    rows, nlp = read_rows(corpora.find("inspec", "test")), spacy.blank("en")
    abstracts, gold = read_rows(corpora.find("inspec", "train")).texts(), rows.values("keyphrases")
    extract = partial(list_keyphrases, nlp)
    yield (
        OURS,
        score_stemmed_f1(extract(rows.texts()), gold),
        measure_speed(extract, abstracts, 300),
    )
    for name, load, size in (("YAKE", load_yake, 100), ("KeyBERT", load_keybert, 20)):
        found = extract_once(name, load, rows.texts())
        yield name, score_stemmed_f1(found, gold), measure_speed(load(), abstracts, size)


def draw(results) -> Figure:
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    for axes, (task, points) in zip(figure.subplots(1, len(results)), results.items(), strict=True):
        for name, score, speed in points:
            is_ours = name == OURS or "--encoder" in name
            colour = "#d55e00" if is_ours else "#57606a"
            axes.scatter(speed, score, s=60 if is_ours else 30, color=colour)
            shift = -14 if "model2vec" in name or "textcat" in name else 7
            axes.annotate(
                name,
                (speed, score),
                (0, shift),
                textcoords="offset points",
                ha="center",
                color=colour,
                fontsize=9,
            )
        axes.set(title=task, xscale="log", xlabel="texts a second, two cores")
        axes.margins(0.22)
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def run(corpora):
    texts, results = list(dict.fromkeys(corpora.split_sentences()))[: 3 * MANY + 20], {}
    for task, compare in {
        "Similarity: STS-B, Spearman": compare_vectors,
        "Classes: Banking77, accuracy": compare_classifiers,
        "Keyphrases: Inspec, F1 at 10": compare_extractors,
    }.items():
        results[task] = list(compare(corpora, texts))
        for name, score, speed in results[task]:
            yield f"| {task} | {name} | {score:.1f} | {speed:,.0f} |"
    draw(results).savefig("docs/chart.png", dpi=110, metadata={"Software": None})
