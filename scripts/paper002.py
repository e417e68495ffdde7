"""SIF against CwVW-SIF on 20 Newsgroups and IMDB: the paper's tables, curves and keywords."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import spacy
import srsly
import typer
from markdown_tables import format_table
from matplotlib.figure import Figure
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.svm import LinearSVC

from spacy_textsim.io.readers import read_rows

SEEDS = range(5)
TASKS = {
    "graphics, Christianity": ("comp.graphics", "soc.religion.christian"),
    "IBM, baseball": ("comp.sys.ibm.pc.hardware", "rec.sport.baseball"),
    "baseball, hockey": ("rec.sport.baseball", "rec.sport.hockey"),
    "IBM, Mac": ("comp.sys.ibm.pc.hardware", "comp.sys.mac.hardware"),
}
REVIEW_COUNTS = 1000, 2500, 5000, 10_000, 20_000
REVIEWS_HELD_OUT, REVIEWS_TESTED = 1500, 5000
ARMS = "SIF", "paper's filter", "default filter", "TF-IDF"
CONFIG = spacy.util.load_config("configs/paper002_cwvw.cfg", interpolate=True)["components"]


def read(data: Path, name: str, split: str) -> np.ndarray:
    """(rows, 2): text and label."""
    rows = read_rows(data / name / f"{split}.jsonl.gz")
    texts = [text.replace("<br />", " ") for text in rows.texts()]
    return np.array([texts, rows.values("label")], object).T


def list_runs(data: Path) -> Iterator[tuple]:
    """The task's name, the seed, and the training, dev and test rows."""
    news = [read(data, "20newsgroups", split) for split in ("train", "test")]
    for headers in ("with", "without"):
        for name, groups in TASKS.items():
            training, test = (rows[np.isin(rows[:, 1], groups)] for rows in news)
            for rows in (training, test) if headers == "without" else ():
                rows[:, 0] = [text.partition("\n\n")[2] for text in rows[:, 0]]
            for seed in SEEDS:
                parts = train_test_split(training, test_size=0.2, random_state=seed)
                yield f"{name}, {headers} headers", seed, *parts, test
    reviews = read(data, "imdb", "train")
    test = np.random.default_rng(0).permutation(read(data, "imdb", "test"))[:REVIEWS_TESTED]
    for count in REVIEW_COUNTS:
        for seed in SEEDS:
            sizes = {"train_size": count, "test_size": REVIEWS_HELD_OUT}
            yield (
                f"IMDB, {count:,}",
                seed,
                *train_test_split(reviews, **sizes, random_state=seed),
                test,
            )


def get_settings(name: str) -> dict:
    return {key: value for key, value in CONFIG[name].items() if key != "factory"}


def fit_arm(table, arm: str, training: np.ndarray, dev: np.ndarray) -> spacy.Language:
    nlp, settings = spacy.blank("en"), get_settings("sif_classifier")
    nlp.add_pipe("sif_vectorizer").table = table
    if arm == "SIF":
        settings["word_filter"] = None
    else:
        own = get_settings("variance_word_filter") if arm == "paper's filter" else {}
        own = {**own, "min_dev_texts": 0}  # Every arm is tuned on the same texts.
        nlp.add_pipe("variance_word_filter", config=own).fit(*training.T, tuple(dev.T))
    nlp.add_pipe("sif_classifier", config=settings).fit(*training.T, tuple(dev.T))
    return nlp


def run_arms(table, training: np.ndarray, dev: np.ndarray, test: np.ndarray) -> dict:
    results = {}
    for arm in ARMS[:-1]:
        nlp = fit_arm(table, arm, training, dev)
        labels = nlp.get_pipe("sif_classifier").classify(test[:, 0])
        found = nlp.get_pipe("variance_word_filter").cfg if arm != "SIF" else {}
        results[arm] = {"accuracy": 100 * np.mean(test[:, 1] == np.array(labels)), **found}
    words = TfidfVectorizer(sublinear_tf=True)
    inputs = words.fit_transform(training[:, 0]), words.transform(dev[:, 0])
    svms = [LinearSVC(C=cost).fit(inputs[0], training[:, 1]) for cost in (1, 0.3, 3)]
    best = max(svms, key=lambda svm: svm.score(inputs[1], dev[:, 1]))
    return results | {
        "TF-IDF": {"accuracy": 100 * best.score(words.transform(test[:, 0]), test[:, 1])}
    }


def tabulate(results: dict) -> str:
    rows = []
    for task, runs in results.items():
        scores = np.array([[run[arm]["accuracy"] for arm in ARMS] for run in runs])
        cells = [f"{column.mean():.1f} ± {column.std(ddof=1):.1f}" for column in scores.T]
        cuts = [f"{np.mean([run[arm]['cut_rate'] for run in runs]):.0%}" for arm in ARMS[1:3]]
        rows.append([task, *cells, " / ".join(cuts)])
    return format_table(["Task", *ARMS, "Best cut: paper's / default"], rows)


def plot_curves(results: dict) -> Figure:
    figure = Figure(figsize=(13, 11), layout="constrained")
    for place, (task, runs) in enumerate(results.items(), 1):
        axes = figure.add_subplot(4, 4, place)
        for arm in ARMS[1:3]:
            curve = 100 * np.mean([run[arm]["accuracies"] for run in runs], axis=0)
            axes.plot(np.linspace(0, 100, len(curve), endpoint=False), curve, ".-", label=arm)
        axes.set_title(task, fontsize="small")
    figure.axes[0].legend()
    figure.supxlabel("vocabulary cut, %")
    figure.supylabel("dev accuracy of the filter's classifier, mean of the seeds")
    return figure


def list_keywords(table, training: np.ndarray, dev: np.ndarray, test: np.ndarray) -> str:
    """Table 4 of the paper: subjects beside the five keywords of the posts' bodies."""
    nlp, rows = fit_arm(table, "paper's filter", training, dev), []
    for text, group in test[:: len(test) // 8]:
        body = nlp(text.partition("\n\n")[2])
        subject = re.search("^Subject: (.*)", text, re.MULTILINE)[1]
        rows.append([group, subject, ", ".join(span.text for span in body.spans["keywords"])])
    return format_table(["Group", "Subject", "Keywords"], rows)


def score_without_dev(table, training: np.ndarray, dev: np.ndarray, test: np.ndarray) -> str:
    """The default filter as `fit` runs it, with its own folds of all the training texts."""
    rows, scores = np.vstack([training, dev]), []
    for seed in SEEDS:
        nlp = spacy.blank("en")
        nlp.add_pipe("sif_vectorizer").table = table
        nlp.add_pipe("variance_word_filter", config={"seed": seed}).fit(*rows.T)
        settings = {"head": "rbf", "word_filter": "variance_word_filter", "abstention": 0.0}
        classifier = nlp.add_pipe("sif_classifier", config=settings | {"seed": seed}).fit(*rows.T)
        scores.append(100 * np.mean(test[:, 1] == np.array(classifier.classify(test[:, 0]))))
    return f"IBM, Mac, default, no dev set: {np.mean(scores):.1f} ± {np.std(scores, ddof=1):.1f}"


def main(data: Path, vectors: str, output: Path) -> None:
    nlp = spacy.load(vectors, enable=[])
    table = nlp.add_pipe("sif_vectorizer", config=get_settings("sif_vectorizer")).table
    results: dict[str, list] = {}
    for task, seed, *splits in list_runs(data):
        path = Path("cache/paper002", f"{task}, seed {seed}.json")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            srsly.write_json(path, run_arms(table, *splits))
        results.setdefault(task, []).append(srsly.read_json(path))
        if (task, seed) == ("IBM, baseball, with headers", 0):
            keywords = list_keywords(table, *splits)
        if (task, seed) == ("IBM, Mac, with headers", 0):
            without_dev = score_without_dev(table, *splits)
    output.write_text(f"{tabulate(results)}\n{without_dev}\n\n{keywords}", "utf-8")
    plot_curves(results).savefig(output.with_suffix(".png"), dpi=80)
    print(output.read_text("utf-8"))


if __name__ == "__main__":
    typer.run(main)
