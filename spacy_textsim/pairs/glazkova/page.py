"""A feature survey as one HTML page, with its plots inside it."""

import numpy as np
from matplotlib.figure import Figure

from ...core.pages import render_page, to_data_url
from ..docs import ANNOTATIONS
from .features import BINARY_NAMES, QUANTITY_NAMES
from .survey import INTERVALS, FeatureSurvey, accumulate_frequencies

_COLOURS = {"paraphrases": "#0072b2", "own": "#d55e00", "random": "#8c959f"}
_LEGENDS = {"paraphrases": "paraphrases", "own": "the file's other pairs", "random": "random pairs"}


def render_feature_page(survey: FeatureSurvey, source: str) -> str:
    binary = {name: survey.measure_binary(name) for name in BINARY_NAMES}
    quantities = {name: survey.measure_quantity(name) for name in QUANTITY_NAMES}
    commonest = sorted(binary, key=lambda name: -binary[name]["q2"])
    strongest = sorted(quantities, key=lambda name: -quantities[name]["own"])
    return render_page(
        "pairs/glazkova/page.html",
        source=source,
        paraphrase_count=len(survey.paraphrases[BINARY_NAMES[0]]),
        other_count=len(survey.others["own"][BINARY_NAMES[0]]),
        missing=[name for name in ANNOTATIONS if name not in survey.annotations],
        intervals=INTERVALS,
        binary={name: binary[name] for name in commonest},
        quantities={name: quantities[name] for name in strongest},
        binary_plot=to_data_url(_plot_shares(survey, commonest)),
        quantity_plot=to_data_url(_plot_cumulative_frequencies(survey, strongest)),
    )


def _plot_shares(survey: FeatureSurvey, names: list[str]) -> Figure:
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    axes, positions = figure.subplots(), np.arange(len(names))
    for place, (kind, columns) in enumerate(
        {"paraphrases": survey.paraphrases, **survey.others}.items()
    ):
        shares = [columns[name].mean() for name in names]
        offsets = positions + (place - 1) / 4
        axes.barh(offsets, shares, 1 / 4, color=_COLOURS[kind], label=_LEGENDS[kind])
    axes.set_yticks(positions, names)
    axes.invert_yaxis()
    axes.set_xlabel("share of the pairs that have the feature")
    axes.legend(loc="lower right")
    return figure


def _plot_cumulative_frequencies(survey: FeatureSurvey, names: list[str]) -> Figure:
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    for axes, name in zip(figure.subplots(2, 3, sharey=True).flat, names, strict=True):
        edges, (same, own) = accumulate_frequencies(
            survey.paraphrases[name], survey.others["own"][name]
        )
        for kind, shares in (("paraphrases", same), ("own", own)):
            axes.plot(edges, shares, color=_COLOURS[kind], label=_LEGENDS[kind], marker=".")
        widest = np.abs(same - own).argmax()
        axes.vlines(edges[widest], same[widest], own[widest], "black", "dotted")
        axes.set_title(name, fontsize="medium")
    figure.supylabel("cumulative frequency", fontsize="medium")
    figure.axes[0].legend(fontsize="small")
    return figure
