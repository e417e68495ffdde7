"""Whole files with known duplicates, and the F1 of a way of grouping their rows."""

import random
from dataclasses import dataclass
from itertools import combinations, groupby

import numpy as np

from spacy_textsim.duplicates.reading import Reading
from spacy_textsim.duplicates.steps import prepare_search
from spacy_textsim.duplicates.verifier import Verifier
from spacy_textsim.io.readers import read_rows

from .planted import plant_files

PRODUCTS = ("abt-buy", "amazon-google", "wdc-computers", "wdc-shoes")


@dataclass
class LabelledFile:
    texts: list[str]
    labels: dict[tuple[int, int], bool]  # by (later row, earlier row)
    is_complete: bool  # whether every other pair is known to be apart

    def count(self, pointers):
        """The right, the wrong and the missed pairs. A pair is found if its rows share a group."""
        roots = np.where(pointers < 0, np.arange(len(pointers)), pointers)
        found = [label for (one, other), label in self.labels.items() if roots[one] == roots[other]]
        sizes = np.bincount(roots)
        total = int(sizes @ (sizes - 1) // 2) if self.is_complete else len(found)
        return sum(found), total - sum(found), sum(self.labels.values()) - sum(found)

    def measure_f1(self, pointers):
        right, wrong, missed = self.count(pointers)
        return 200 * right / (2 * right + wrong + missed)


def prepare_plain_search(nlp, likeness):
    """The search for candidates among distinct texts in one group, which need no cleaning."""
    everyone = np.ones(len(likeness.texts), bool)
    reading = Reading(likeness.texts, [""] * len(everyone), ~everyone)
    verifier = Verifier(nlp, reading, True, 1, likeness)
    return prepare_search(verifier, 0 * everyone, everyone, everyone)


def join_tiers(found):
    """Each row's group, sure or likely."""
    rows = np.arange(len(found.duplicate_of))
    sure = np.where(found.duplicate_of < 0, rows, found.duplicate_of)
    roots = np.where(found.likely_of[sure] < 0, sure, found.likely_of[sure])
    return np.where(roots == rows, -1, roots)


def from_pairs(pairs, labels):
    texts = sorted({text for pair in pairs for text in pair})
    random.Random(0).shuffle(texts)
    rows = {text: row for row, text in enumerate(texts)}
    keys = (tuple(sorted(map(rows.get, pair), reverse=True)) for pair in pairs)
    return LabelledFile(texts, dict(zip(keys, map(bool, labels), strict=True)), False)


def from_entities(texts, entities):
    rows = sorted(range(len(texts)), key=entities.__getitem__)
    groups = (list(group) for _, group in groupby(rows, entities.__getitem__))
    pairs = (pair[::-1] for group in groups for pair in combinations(group, 2))
    return LabelledFile(list(texts), dict.fromkeys(pairs, True), True)


def read_files(corpora, split="test"):
    files = {name: from_pairs(*corpora.read_pairs(name, split)) for name in (*PRODUCTS, "dblp-acm")}
    questions = list(
        zip(*corpora.read_classes("covid-q", split.replace("dev", "train")), strict=True)
    )
    planted = plant_files(corpora, split.replace("dev", "train"), seed=split)
    for name, rows in {
        "covid-q": random.Random(0).sample(questions, len(questions)),
        **planted,
    }.items():
        files[name] = from_entities(*zip(*rows, strict=True))
    return files


def read_backlog(corpora):
    corpus, queries = (
        read_rows(corpora.find("bugs-hadoop", name)) for name in ("corpus", "queries")
    )
    rows = {id: row for row, id in enumerate(corpus.values("id"))}
    links = zip(queries.values("id"), queries.values("relevant"), strict=True)
    pairs = {
        tuple(sorted((rows[id], rows[other]), reverse=True))
        for id, others in links
        for other in others
    }
    return LabelledFile(corpus.texts(), dict.fromkeys(pairs, True), False)


def decide(file, found, count=100):
    """The page's first questions, answered by the labels. One without a label is passed over."""
    pairs = (tuple(sorted(pair, reverse=True)) for pair in found.questions.tolist())
    known = [pair for pair in pairs if file.is_complete or pair in file.labels][:count]
    return [(file.texts[a], file.texts[b], file.labels.get((a, b), False)) for a, b in known]
