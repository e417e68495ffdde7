"""fastText and SetFit, trained on the same texts as our classifier."""

import tempfile
import zlib
from pathlib import Path

from .contenders import MINILM

SETFIT_STEPS = 300


def train_fasttext(texts, labels):
    """With word pairs, on shuffled lines, and with more passes the fewer they are."""
    import fasttext

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        lines = (
            f"__label__{label} {flatten(text)}" for text, label in zip(texts, labels, strict=True)
        )
        path.write_text("\n".join(sorted(lines, key=hash_line)), "utf-8")
        settings = {"epoch": max(50, 600_000 // len(texts)), "lr": 0.5, "dim": 50, "wordNgrams": 2}
        # With fewer than ten threads, fastText leaves part of its matrix uninitialised.
        return fasttext.train_supervised(
            str(path), **settings, bucket=200_000, thread=10, verbose=0
        )


def hash_line(line: str) -> int:
    return zlib.crc32(line.encode())


def flatten(text: str) -> str:
    return " ".join(text.lower().split())


def classify_with_fasttext(model, texts) -> list[str]:
    labels, _ = model.predict([flatten(text) for text in texts])
    return [label.removeprefix("__label__") for (label,) in labels]


def classify_with_setfit(training, texts) -> list[str]:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    names = sorted(set(training[1]))
    rows = Dataset.from_dict({"text": training[0], "label": list(map(names.index, training[1]))})
    model = SetFitModel.from_pretrained(
        MINILM, device="cpu", head_params={"C": 30, "max_iter": 300}
    )
    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder,
            max_steps=SETFIT_STEPS,
            save_strategy="no",
            report_to="none",
            show_progress_bar=False,
        )
        Trainer(model, arguments, train_dataset=rows).train()
    return [names[number] for number in model.predict(texts, as_numpy=True, use_labels=False)]
