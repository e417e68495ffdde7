"""Print Tables 1 and 2 of Glazkova (2020) beside ours, and write them to a file."""

from pathlib import Path

import spacy
import typer
from markdown_tables import format_table

from spacy_textsim.io.options import ReadOptions
from spacy_textsim.pairs.glazkova.survey import survey_features
from spacy_textsim.pairs.training.labelled_pairs import read_labelled_pairs

PUBLISHED_Q1_AND_Q2 = {
    "same places": (0.8245, 0.4997),
    "different places": (0.203, 0.1821),
    "one-sided places": (0.2434, 0.1404),
    "same abbreviations": (0.8666, 0.1356),
    "same persons": (0.788, 0.116),
    "one-sided abbreviations": (0.2934, 0.1128),
    "one-sided numbers": (0.268, 0.0928),
    "same numbers": (0.9245, 0.0844),
    "one-sided persons": (0.2323, 0.0762),
    "different numbers": (0.5277, 0.039),
    "one-sided money": (0.3041, 0.0239),
    "one-sided dates": (0.2539, 0.0177),
}
PUBLISHED_GAPS = {
    "distance of all words": 0.7662,
    "shared forms": 0.7386,
    "shared lemmas": 0.6903,
    "distance of nouns": 0.6678,
    "distance of verbs": 0.5247,
    "length difference": 0.2118,
}


def main(file: Path, pipeline: Path, output: Path) -> None:
    pairs, _ = read_labelled_pairs(file, ReadOptions(), None, "label")
    survey = survey_features(spacy.load(pipeline), pairs)
    binary, quantities = [], []
    for name, (q1, q2) in PUBLISHED_Q1_AND_Q2.items():
        ours = survey.measure_binary(name)
        binary.append(_format_row(name, q1, ours["random"], ours["own"], q2, ours["q2"]))
    for name, gap in PUBLISHED_GAPS.items():
        ours = survey.measure_quantity(name)
        quantities.append(_format_row(name, gap, ours["random"], ours["own"]))
    header = ["Table 1", "Q1, paper", "Q1, random", "Q1, own", "Q2, paper", "Q2, ours"]
    text = format_table(header, binary) + "\n"
    text += format_table(["Table 2", "Gap, paper", "Gap, random", "Gap, own"], quantities)
    output.parent.mkdir(exist_ok=True)
    output.write_text(text, "utf-8")
    print(text)


def _format_row(name: str, *values: float) -> list[str]:
    return [name, *(f"{value:.3f}" for value in values)]


if __name__ == "__main__":
    typer.run(main)
