"""The plots of CwVW-SIF: accuracy against the cut, and the vectors before and after it."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from sklearn.decomposition import PCA

from .filter.variance_word_filter import VarianceWordFilter
from .labels import LabelledTexts
from .validation import sample

COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
MAX_POINTS = 1200


def plot_cuts(word_filter: VarianceWordFilter) -> Figure:
    figure, cfg = Figure(figsize=(9, 3.5), layout="constrained"), word_filter.cfg
    axes = figure.subplots()
    label = f"soft weights, power {cfg['power']:g}" if cfg["power"] else "with the cut"
    axes.plot(word_filter.settings.cut_rates, cfg["accuracies"], ".-", c=COLOURS[0], label=label)
    axes.axhline(cfg["unfiltered_accuracy"], color="grey", linestyle="dashed", label="no filter")
    axes.axvline(cfg["cut_rate"], color=COLOURS[1], linestyle="dotted", label="the chosen cut")
    axes.set(xlabel="share of the vocabulary cut", ylabel="held-out accuracy")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.legend()
    return figure


def plot_projections(
    word_filter: VarianceWordFilter, data: LabelledTexts, labels: list[str]
) -> Figure:
    """PCA in two and three dimensions, for the first few of the labels."""
    columns = [data.labels.index(label) for label in labels[: len(COLOURS)]]
    shown = sample(data.take(np.flatnonzero(data.targets[:, columns].any(axis=1))), MAX_POINTS)
    table, figure = word_filter.table, Figure(figsize=(9, 8.5), layout="constrained")
    stages = {"before": table.encode(shown.texts), "after": word_filter.encode(table, shown.texts)}
    for place, (stage, vectors) in enumerate(stages.items(), 1):
        points = np.zeros((len(vectors), 3))
        with np.errstate(invalid="ignore"):  # Equal vectors have no variance to share out.
            found = PCA(min(3, *vectors.shape), random_state=0).fit_transform(vectors)
        points[:, : found.shape[1]] = found
        flat = figure.add_subplot(2, 2, place, title=f"{stage} the filter")
        deep: Any = figure.add_subplot(2, 2, place + 2, projection="3d")
        for column, colour in zip(columns, COLOURS, strict=False):
            own = points[shown.targets[:, column]].T
            flat.scatter(own[0], own[1], s=9, c=colour, alpha=0.7)
            deep.scatter(*own, s=6, c=colour)
    return figure
