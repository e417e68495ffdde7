"""Print how well a pipeline's cosines follow the labels of a file of pairs."""

from pathlib import Path

import spacy
import typer

from spacy_textsim.io.options import ReadOptions
from spacy_textsim.pairs.training.labelled_pairs import read_labelled_pairs
from spacy_textsim.pairs.training.table import measure_table
from spacy_textsim.vectors.pipelines import get_vectorizer


def main(pipeline: Path, file: Path) -> None:
    pairs, _ = read_labelled_pairs(file, ReadOptions(), None, "label")
    correlation = measure_table(get_vectorizer(spacy.load(pipeline)).table, pairs)
    print(f"Spearman x 100: {100 * correlation:.1f}")


if __name__ == "__main__":
    typer.run(main)
