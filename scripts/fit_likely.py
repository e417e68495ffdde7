"""Fit the embedded likely model's weights on training splits and on planted files.

The weights of each kind of text rank the pairs. Their signs are fixed, so that what counts against
a pair in one file does so in any other. The context's weights then make a rank a probability.
"""

import json
import random
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import typer
from scipy.optimize import minimize

from benchmarks.corpora import Corpora
from benchmarks.likely_files import prepare_plain_search
from benchmarks.planted import plant_files
from spacy_textsim.core.calibration import fit_logistic, sigmoid
from spacy_textsim.duplicates.groups import list_distinct
from spacy_textsim.duplicates.likely import LikelyTier
from spacy_textsim.pairs.likely.likeness import Likeness
from spacy_textsim.pairs.likely.model import CONTEXT, KINDS, NAMES, LikelyModel
from spacy_textsim.pairs.likely.spelling import Frequencies
from spacy_textsim.pairs.pipelines import load_embedded_pipeline, make_likeness

# How much each set counts. A backlog has no labels: few of its rows repeat, so all count as apart.
SHARES = {
    **dict.fromkeys(("abt-buy", "amazon-google", "wdc-computers", "wdc-shoes", "semeval16-qq"), 1),
    **{"pit2015": 1.2, "dblp-acm": 0.4, "covid-q": 0.7},
    **{
        "companies": 0.7,
        "addresses": 0.3,
        "model numbers": 0.6,
        "long copies": 0.4,
        "backlog": 0.5,
    },
}
BACKLOGS = ("commit_subjects", "stackoverflow_titles", "cfpb_complaints")
PAIRS_PER_FILE, BACKLOG_ROWS = 3000, 2500
SIGNS = np.array([-1 if "lone" in name or "nearly" in name else 1 for name in NAMES])
PENALTY = 5e-4
THRESHOLD = 0.42


@dataclass
class File:
    name: str
    likeness: Likeness
    candidates: np.ndarray
    pairs: np.ndarray
    labels: np.ndarray

    def __post_init__(self):
        self.rows, self.kinds = self.likeness.measure(self.pairs)


def open_file(name: str, texts: list[str], labelled=None, entities=None) -> File:
    nlp = load_embedded_pipeline()
    likeness = make_likeness(nlp, None, Frequencies.count(texts), texts, reads_all=True)
    found, _ = prepare_plain_search(nlp, likeness).find_pairs()
    candidates = pairs = list_distinct(found, len(texts))
    if labelled:
        rows = {text: row for row, text in enumerate(texts)}
        pairs = np.sort([(rows[one], rows[other]) for (one, other), _ in labelled])[:, ::-1]
        return File(name, likeness, candidates, pairs, np.array([label for _, label in labelled]))
    entities = (
        np.arange(len(texts)) if entities is None else np.unique(entities, return_inverse=True)[1]
    )
    # Unrelated pairs teach the lower end, which a file of two rows also has.
    drawn = np.random.default_rng(0).integers(len(texts), size=(len(texts) // 2, 2))
    matches = np.argwhere(entities[:, None] == entities)
    pairs = list_distinct(np.concatenate([pairs, matches, drawn]), len(texts))
    return File(name, likeness, candidates, pairs, np.equal(*entities[pairs.T]))


def read_files(corpora: Corpora) -> list[File]:
    files = []
    for name in list(SHARES)[:7]:
        pairs, labels = corpora.read_pairs(name, "dev" if name == "pit2015" else "train")
        labelled = list(zip(pairs, labels, strict=True))
        # In parts, each about as large as a user's file.
        for part in np.array_split(range(len(pairs)), -(-len(pairs) // PAIRS_PER_FILE)):
            texts = sorted({text for at in part for text in pairs[at]})
            files.append(open_file(name, texts, [labelled[at] for at in part]))
    texts, entities = corpora.read_classes("covid-q", "train")
    files.append(open_file("covid-q", texts, entities=entities))
    for name, rows in plant_files(corpora, "train").items():
        files.append(open_file(name, [text for text, _ in rows], entities=[e for _, e in rows]))
    for name in BACKLOGS:
        texts = corpora.read_open_text(f"en_{name}", "open_text_more")
        files.append(open_file("backlog", random.Random(0).sample(texts, BACKLOG_ROWS)))
    return files


def weigh_rows(names: np.ndarray) -> np.ndarray:
    distinct, numbers, counts = np.unique(names, return_inverse=True, return_counts=True)
    weights = (np.array([SHARES[name] for name in distinct]) / counts)[numbers]
    return weights / weights.sum()


def fit_kinds(files: list[File]) -> np.ndarray:
    """Each set has its own offset while fitting, since the sets' pairs were drawn differently."""
    kinds, labels = np.vstack([f.kinds for f in files]), np.concatenate([f.labels for f in files])
    rows = (kinds[:, :, None] * (np.vstack([f.rows for f in files]) * SIGNS)[:, None]).astype("f4")
    rows, names = (
        rows.reshape(len(rows), -1),
        np.repeat([f.name for f in files], [len(f.rows) for f in files]),
    )
    sets, weights = np.unique(names, return_inverse=True)[1], weigh_rows(names)
    means, scales, count = rows.mean(axis=0), rows.std(axis=0) + 1e-3, rows.shape[1]
    rows = (rows - means) / scales

    def measure_loss(values):
        slopes, logits = values[:count], rows @ values[:count].astype("f4") + values[count:][sets]
        errors = weights * (sigmoid(logits) - labels)
        loss = weights @ (np.logaddexp(0, logits) - labels * logits)
        gradient = errors.astype("f4") @ rows + PENALTY * (1 + 2 * slopes)
        return loss + PENALTY * slopes @ (1 + slopes), np.append(
            gradient, np.bincount(sets, errors)
        )

    bounds = [(0, None)] * count + [(None, None)] * (sets.max() + 1)
    values = minimize(
        measure_loss, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"maxiter": 150}
    ).x
    slopes = values[:count] / scales
    offsets, roots = values[count:][sets] - slopes @ means, np.sqrt(weights)
    kind_offsets = np.linalg.lstsq(kinds * roots[:, None], offsets * roots)[0]
    return np.column_stack([slopes.reshape(len(KINDS), -1) * SIGNS, kind_offsets]).astype("f4")


def fit_context(files: list[File], model: LikelyModel) -> np.ndarray:
    contexts, labels, names = [], [], []
    for file in files:
        file.likeness.model, count = model, len(file.likeness.texts)
        is_found = np.isin(file.pairs @ [count, 1], file.candidates @ [count, 1])
        tier = LikelyTier(file.likeness, file.candidates, count)
        contexts.append(tier.describe(file.pairs[is_found]))
        labels.append(file.labels[is_found])
        names += [file.name] * is_found.sum()
    drawn = np.random.default_rng(0).choice(len(names), 100_000, p=weigh_rows(np.array(names)))
    rows, targets = np.vstack(contexts)[drawn].astype(float), np.concatenate(labels)[drawn]
    bounds = [(None, 0 if "gap" in name else None) for name in CONTEXT]
    return np.array(fit_logistic(rows, targets, np.eye(len(CONTEXT))[0], 1, bounds=bounds), "f4")


def fit_model(files: list[File]) -> LikelyModel:
    kinds = fit_kinds([file for file in files if file.name != "backlog"])
    model = LikelyModel(
        kinds, np.zeros(len(CONTEXT), "f4"), np.zeros(len(NAMES) + 1, "f4"), THRESHOLD
    )
    return replace(model, context=fit_context(files, model))


def main(data: Path, output: Path) -> None:
    output.write_text(json.dumps(fit_model(read_files(Corpora(data))).to_json()) + "\n")


if __name__ == "__main__":
    typer.run(main)
