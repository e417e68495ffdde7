"""Question sets, parsed once by en_core_web_sm, and the seeded splits of SEAN's workflow."""

import random
import re
import string
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin

from spacy_textsim.core.splits import assign_folds
from spacy_textsim.tables.near_copies import group_near_duplicates

from .corpora import Corpora

CACHE = Path("cache", "parsed")
SETS = ("trec", "banking77")
SHOTS = 10


class Labelled(NamedTuple):
    docs: list[Doc]
    labels: np.ndarray

    def take(self, places) -> "Labelled":
        return Labelled([self.docs[place] for place in places], self.labels[places])


def add_typo(text: str, rng: random.Random) -> str:
    """One deletion, insertion, substitution or swap in a random word of four or more letters."""
    words = list(re.finditer(r"[A-Za-z]{4,}", text))
    edited = text
    while words and edited.lower() == text.lower():
        word = rng.choice(words)
        at, letter = rng.randrange(*word.span()), rng.choice(string.ascii_lowercase)
        pair = min(at, word.end() - 2)
        edited = rng.choice(
            [
                text[:at] + text[at + 1 :],
                text[:at] + letter + text[at:],
                text[:at] + letter + text[at + 1 :],
                text[:pair] + text[pair + 1] + text[pair] + text[pair + 2 :],
            ]
        )
    return edited


@cache
def _load_parser() -> spacy.Language:
    return spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])


def read_parsed(corpora: Corpora, name: str, split: str, vocab, typos: bool = False) -> Labelled:
    """Typos are made before parsing, so that the parser sees them too."""
    texts, labels = corpora.read_classes(name, split)
    path = CACHE / f"{name}_{split}{'_typos' if typos else ''}.spacy"
    if not path.is_file():
        rng = random.Random(0)
        texts = [add_typo(text, rng) for text in texts] if typos else texts
        CACHE.mkdir(parents=True, exist_ok=True)
        DocBin(docs=_load_parser().pipe(texts, batch_size=256)).to_disk(path)
    return Labelled(list(DocBin().from_disk(path).get_docs(vocab)), labels)


def split_train(data: Labelled, seed: int, few: bool) -> tuple[Labelled, Labelled]:
    """Training texts and a held-out tenth. With `few`, ten of each class are trained on."""
    groups = group_near_duplicates([doc.text for doc in data.docs], "en")
    held_out = assign_folds(groups, 10, labels=data.labels, seed=seed) == 0
    train = np.random.default_rng(seed).permutation(np.flatnonzero(~held_out))
    if few:
        classes = np.unique(data.labels)
        train = np.concatenate([train[data.labels[train] == name][:SHOTS] for name in classes])
    return data.take(train), data.take(np.flatnonzero(held_out))
