"""What each part of the tagger adds, and its learning curves. All figures are on dev rows."""

from collections.abc import Iterator
from pathlib import Path

import spacy
import srsly
from matplotlib.figure import Figure

from .corpora import Corpora
from .measuring import Row
from .tagging import extract, score_exact_f1
from .tagging_data import ENGLISH, INSPEC, RUSSIAN, read_split
from .tagging_models import train_once

SUBSET = 3000
SIZES = (300, 1000, SUBSET, None)
PLOT = Path("metrics/paper001_curves.png")
CHANGES = {
    "alpha 0: no keyword head": {"alpha": 0.0},
    "alpha 0.9": {"alpha": 0.9},
    "window 3": {"model.window": 3},
    "window 5": {"model.window": 5},
    "no hints": {"hints": False},
    "loss token by token": {"sequence_loss": False},
}


def score_on_dev(corpora: Corpora, size: int | None, changes: dict) -> float:
    settings = {f"components.keyphrase_tagger.{key}": value for key, value in changes.items()}
    nlp = spacy.load(train_once(corpora, ENGLISH, "tagger", size, settings) / "model-best")
    texts, gold = read_split(corpora, ENGLISH, "dev")
    return score_exact_f1(extract(nlp, texts), gold)


def draw_curves(corpora: Corpora, by_size: dict[int, float]) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    runs = [(ENGLISH, "tagger"), (RUSSIAN, "tagger"), (RUSSIAN, "paper"), (INSPEC, "tagger")]
    for name, system in runs:
        log = list(srsly.read_jsonl(train_once(corpora, name, system) / "log.jsonl"))
        steps, scores = [row["step"] for row in log], [100 * row["score"] for row in log]
        left.plot(steps, scores, marker=".", label=f"{name}, {system}")
    left.set(xlabel="Updates", ylabel="Span F1 on dev", title="While training")
    left.legend()
    right.semilogx(list(by_size), list(by_size.values()), marker="o")
    right.set(xlabel="Training tweets", ylabel="Exact F1 on dev", title=ENGLISH)
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT)


def run(corpora: Corpora) -> Iterator[Row]:
    whole = len(read_split(corpora, ENGLISH, "train")[0])
    by_size = {size or whole: score_on_dev(corpora, size, {}) for size in SIZES}
    for size, score in by_size.items():
        yield Row(f"dev F1 after {size:,} tweets", score)
    draw_curves(corpora, by_size)
    for title, changes in CHANGES.items():
        theirs = score_on_dev(corpora, SUBSET, changes)
        yield Row(f"dev F1 after {SUBSET:,} tweets", by_size[SUBSET], title, theirs)
