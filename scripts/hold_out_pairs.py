"""Split labelled pairs into train.spacy and dev.spacy, as `textsim train pairs` splits them."""

from pathlib import Path

import spacy
import typer
from spacy.tokens import DocBin

from spacy_textsim.io.options import ReadOptions
from spacy_textsim.pairs.training.labelled_pairs import read_splits


def main(file: Path, folder: Path, lang: str = "en") -> None:
    splits = read_splits(file, None, ReadOptions(), None, "label")
    folder.mkdir(parents=True, exist_ok=True)
    for name, pairs in zip(("train", "dev"), splits, strict=True):
        DocBin(attrs=[], docs=pairs.make_docs(spacy.blank(lang))).to_disk(folder / f"{name}.spacy")


if __name__ == "__main__":
    typer.run(main)
