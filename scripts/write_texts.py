"""Write the texts of a file of pairs, one a line, for a vectorizer to fit on."""

from pathlib import Path

import typer

from spacy_textsim.io.readers import read_rows


def main(pairs: Path, output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    texts = [text for pair in read_rows(pairs).text_pairs() for text in pair]
    output.write_text("\n".join(texts), "utf-8")


if __name__ == "__main__":
    typer.run(main)
