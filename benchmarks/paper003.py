"""The SEAN paper's experiments: python -m benchmarks.paper003 DATA OUTPUT_FOLDER."""

import sys
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_fscore_support

from scripts.markdown_tables import format_table

from .corpora import Corpora
from .question_systems import Outcome, System, get_outcomes
from .questions import SETS

SYSTEMS = {
    "SVM": System("paper003_svm"),
    "SVM with expansion": System("paper003_svm_expansion"),
    "attention": System("paper003_attention"),
    "SEAN": System("paper003_sean"),
    "SEAN, `sean.cfg`": System("sean"),
}
MEASURES = ["macro precision", "macro recall", "macro F1", "accuracy"]
SIZES = (2, 5, 10, 20, 35, 50)


def score(outcome: Outcome) -> np.ndarray:
    """The MEASURES, in per cent, over the classes that the test set has."""
    macro = precision_recall_fscore_support(
        outcome.truths,
        outcome.predict(),
        labels=np.unique(outcome.truths),
        average="macro",
        zero_division=0,
    )
    return np.array([*np.multiply(macro[:3], 100), outcome.measure_accuracy()])


def format_spread(values) -> str:
    return f"{np.mean(values):.1f} ± {np.std(values):.1f}"


def tabulate(corpora: Corpora, name: str) -> str:
    rows = []
    for few, (title, system) in product((False, True), SYSTEMS.items()):
        outcomes = get_outcomes(corpora, system, name, few)
        cells = map(format_spread, np.transpose([score(outcome) for outcome in outcomes]))
        typos = "" if few else format_spread([o.measure_accuracy("typos") for o in outcomes])
        rows.append([title, "10 a class" if few else "all", *cells, typos])
    return format_table([name, "texts", *MEASURES, "accuracy with typos"], rows)


def plot_classes(corpora: Corpora, name: str) -> Figure:
    classes, counts = np.unique(corpora.read_classes(name, "test")[1], return_counts=True)
    figure = Figure(figsize=(13, 1.5 + 0.2 * len(classes)), layout="constrained")
    panels = figure.subplots(1, len(SYSTEMS), sharey=True)
    for axes, (title, system) in zip(panels, SYSTEMS.items(), strict=True):
        outcomes = get_outcomes(corpora, system, name, few=False)
        hits = np.mean([o.predict() == o.truths for o in outcomes], axis=0)
        shares = [100 * hits[outcomes[0].truths == label].mean() for label in classes]
        axes.barh([f"{c} ({n})" for c, n in zip(classes, counts, strict=True)], shares)
        axes.set(title=title.replace("`", ""), xlim=(0, 100), ylim=(len(classes), -1))
        axes.tick_params(labelsize=8)
    figure.supxlabel(f"{name}: % of each class's test texts (their number) that are right")
    return figure


def sweep_sizes(corpora: Corpora, name: str) -> dict[int, list[Outcome]]:
    """The SVM with expansion at ten texts a class, for each k."""
    system = SYSTEMS["SVM with expansion"]
    system = system.change("semantic_unit_expander", k=max(SIZES))
    systems = {k: system.change("sif_classifier", expansion_sizes=[k]) for k in SIZES}
    return {k: get_outcomes(corpora, systems[k], name, few=True) for k in SIZES}


def plot_sizes(corpora: Corpora) -> Figure:
    figure = Figure(figsize=(11, 4.5), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(SETS)), SETS, strict=True):
        sweep = {0: get_outcomes(corpora, SYSTEMS["SVM"], name, True), **sweep_sizes(corpora, name)}
        scores = np.array([list(map(score, outcomes)) for outcomes in sweep.values()])
        for measure, values in zip(MEASURES, scores.T, strict=True):
            spread = values.std(axis=0)
            axes.errorbar(list(sweep), values.mean(axis=0), spread, label=measure, capsize=2)
        axes.set(title=f"{name}: SVM, 10 texts a class", xticks=list(sweep), ylabel="%")
        axes.set_xlabel("k, the words added to a unit (0: no expansion)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def main(data: Path, folder: Path) -> None:
    corpora = Corpora(data)
    folder.mkdir(parents=True, exist_ok=True)
    tables = "\n".join(tabulate(corpora, name) for name in SETS)
    print(tables)
    (folder / "systems.md").write_text(tables, "utf-8")
    for name in SETS:
        plot_classes(corpora, name).savefig(folder / f"classes_{name}.png")
    plot_sizes(corpora).savefig(folder / "sizes.png")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
