"""A few labelled pairs, and random word vectors that cover them."""

import re
from pathlib import Path

import numpy as np

from spacy_textsim.pairs.training.labelled_pairs import LabelledPairs

# -1: not a paraphrase; 0: a loose one; 1: a strict one.
ROWS = [
    ("В Москве открыли новый парк", "Новый парк открыли в Москве", 1),
    ("Петров купил дом за 5 млн рублей", "За 5 млн рублей Петров купил дом", 1),
    ("ООН примет решение 3 мая", "3 мая ООН примет решение", 1),
    ("Поезд опоздал на час", "Поезд из Казани опоздал на час", 0),
    ("Цены на хлеб выросли", "Цены на хлеб снова выросли", 0),
    ("Школа получила автобус", "Сельская школа получила автобус", 0),
    ("В Москве закрыли мост", "В Казани идет снег", -1),
    ("Иванов продал завод", "Петров купил 2 билета", -1),
    ("Рейс отменили", "Цены на бензин упали 3 мая", -1),
    ("Музей работает ночью", "ООН просит 7 млн долларов", -1),
    ("Река вышла из берегов", "Школа закрыта на ремонт", -1),
    ("Врачи спасли ребенка", "Поезд пришел вовремя", -1),
]
PAIRS = LabelledPairs(
    [(first, second) for first, second, _ in ROWS],
    np.array([(label >= 0, label >= 1) for *_, label in ROWS], float),
)
WORDS = sorted(
    {word for pair in PAIRS.pairs for word in re.findall(r"\w+", " ".join(pair).lower())}
)


def write_vectors(folder: Path) -> Path:
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 12))
    lines = [" ".join([word, *map(str, row)]) for word, row in zip(WORDS, vectors, strict=True)]
    path = folder / "vectors.txt"
    path.write_text("\n".join([f"{len(WORDS)} 12", *lines, ""]), "utf-8")
    return path
