"""Print the scores that `spacy evaluate` wrote, beside published ones."""

import json
from pathlib import Path

import typer
from markdown_tables import format_table

PUBLISHED = {
    # Table 3 of Glazkova (2020). Its reviewer asked for the SVMs on vectors, and it has neither.
    "paper000_svm_features": "69.5 / 67.0",
    "paper000_lstm": "70.9 / 72.5",
    "paper000_lstm_features": "74.2 / 79.9",
    "paraphraser_fast": "76.7 / 82.0 (the best without BERT)",
    "paraphraser_transformer": "84.9 / 87.9 (RuBERT)",
    "mrpc_fast": "80.4 / 85.9 (TF-KLD)",
    "mrpc_transformer": "F1 88.9 (BERT)",
}


def main(files: list[Path]) -> None:
    rows = []
    for path in files:
        scores = json.loads(path.read_text("utf-8"))
        ours = f"{100 * scores['paraphrase_accuracy']:.1f} / {100 * scores['paraphrase_f']:.1f}"
        error = f"{scores['paraphrase_calibration_error']:.3f}"
        rows.append([path.stem, ours, PUBLISHED.get(path.stem, ""), error])
    print(format_table(["Model", "Accuracy / F1", "Published", "Calibration error"], rows))


if __name__ == "__main__":
    typer.run(main)
