"""The data sets, read from a folder in the format that docs/benchmarks.md describes."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spacy_textsim.io.readers import read_rows

from .sources import require

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")


@dataclass(frozen=True)
class Corpora:
    folder: Path

    def find(self, name: str, split: str) -> Path:
        return require(self.folder, name) / f"{split}.jsonl.gz"

    def read_pairs(self, name: str, split: str) -> tuple[list[tuple[str, str]], np.ndarray]:
        rows = read_rows(self.find(name, split))
        return rows.text_pairs(), np.array(rows.values("label"))

    def read_classes(self, name: str, split: str) -> tuple[list[str], np.ndarray]:
        rows = read_rows(self.find(name, split))
        return rows.texts(), np.array(rows.values("label"))

    def read_open_text(self, lang: str, name: str = "open_text") -> list[str]:
        paths = sorted(require(self.folder, name).glob(f"{lang}[_.]*"))
        return _shuffle([text for path in paths for text in read_rows(path).texts()])

    def read_documents(self) -> list[str]:
        return [
            text.replace("<br />", "\n")
            for name in ("imdb", "20newsgroups")
            for split in ("train", "test")
            for text in self.read_classes(name, split)[0]
        ]

    def split_sentences(self) -> list[str]:
        """Over a million real sentences of 3 to 60 words, shuffled, with their own repeats."""
        parts = (
            part.split() for text in self.read_documents() for part in _SENTENCE_END.split(text)
        )
        sentences = [" ".join(words) for words in parts if 3 <= len(words) <= 60]
        return _shuffle(sentences + self.read_open_text("en"))

    def cut_passages(self) -> list[str]:
        """Over 200,000 stretches of 50 to 300 words that do not overlap, shuffled."""
        rng, passages = random.Random(0), []
        for text in self.read_documents():
            words, start = text.split(), 0
            while start + 50 <= len(words):
                stop = start + min(300, 50 + int(rng.expovariate(1 / 25)))
                passages.append(" ".join(words[start:stop]))
                start = stop
        return _shuffle(passages)


def _shuffle(texts: list[str]) -> list[str]:
    random.Random(0).shuffle(texts)
    return texts
