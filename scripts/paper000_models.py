"""Print Table 3 of Glazkova (2020) beside the scores that `spacy evaluate` wrote to a folder."""

import json
from pathlib import Path

import typer
from markdown_tables import format_table

# The paper's reviewer asked for the last two, and it reports neither.
PUBLISHED = {
    "svm_features": "69.5 / 67.0",
    "lstm": "70.9 / 72.5",
    "lstm_features": "74.2 / 79.9",
    "svm_vectors": "-",
    "svm_vectors_features": "-",
}


def main(folder: Path) -> None:
    rows = []
    for name, published in PUBLISHED.items():
        scores = json.loads((folder / f"paper000_{name}.json").read_text("utf-8"))
        ours = f"{100 * scores['paraphrase_accuracy']:.1f} / {100 * scores['paraphrase_f']:.1f}"
        rows.append([name, published, ours, f"{scores['paraphrase_calibration_error']:.3f}"])
    print(format_table(["Table 3", "Accuracy / F1, paper", "Ours", "Calibration error"], rows))


if __name__ == "__main__":
    typer.run(main)
