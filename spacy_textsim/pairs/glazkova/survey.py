"""How well each feature tells paraphrases from other pairs, by the measures of Glazkova (2020).

A measure takes one feature's values on paraphrases and on other pairs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ...core.errors import TextsimError
from ...core.progress import track
from ...vectors.pipelines import get_vectorizer
from ..docs import ANNOTATIONS, Pairs
from ..training.labelled_pairs import LabelledPairs
from .features import BINARY_NAMES, QUANTITY_NAMES, PaperFeatures

INTERVALS = 10
PAIRS_PER_BATCH = 256

Columns = dict[str, np.ndarray]


def measure_q1(paraphrases: np.ndarray, others: np.ndarray) -> float:
    """The share of paraphrases among the pairs that have a binary feature; NaN if none has."""
    found = np.count_nonzero(paraphrases)
    total = found + np.count_nonzero(others)
    return float(found / total) if total else math.nan


def measure_q2(paraphrases: np.ndarray) -> float:
    """The share of the paraphrases that have a binary feature."""
    return float(np.count_nonzero(paraphrases) / len(paraphrases))


def accumulate_frequencies(
    paraphrases: np.ndarray, others: np.ndarray, intervals: int = INTERVALS
) -> tuple[np.ndarray, np.ndarray]:
    """The edges of equal intervals over all values, and each class's share up to each edge."""
    edges = np.histogram_bin_edges(np.concatenate([paraphrases, others], dtype=float), intervals)
    shares = [np.histogram(values, edges)[0] / len(values) for values in (paraphrases, others)]
    return edges, np.pad(np.cumsum(shares, axis=1), [(0, 0), (1, 0)])


def measure_cumulative_gap(
    paraphrases: np.ndarray, others: np.ndarray, intervals: int = INTERVALS
) -> float:
    """The largest gap between the classes' cumulative frequencies: 1 if a cut parts them."""
    _, shares = accumulate_frequencies(paraphrases, others, intervals)
    return float(np.abs(shares[0] - shares[1]).max())


@dataclass(frozen=True)
class FeatureSurvey:
    """Each feature's values on paraphrases, on the set's own other pairs, and on random pairs."""

    paraphrases: Columns
    others: dict[str, Columns]  # by kind: "own" and "random"
    annotations: list[str]

    def measure_binary(self, name: str) -> dict[str, float]:
        """Q1 against each kind of other pair, and Q2. Q1 is for classes of equal size."""
        values, measures = self.paraphrases[name], {}
        for kind, columns in self.others.items():
            size = min(len(values), len(columns[name]))
            measures[kind] = measure_q1(values[:size], columns[name][:size])
        return {**measures, "q2": measure_q2(values)}

    def measure_quantity(self, name: str) -> dict[str, float]:
        return {
            kind: measure_cumulative_gap(self.paraphrases[name], columns[name])
            for kind, columns in self.others.items()
        }


def survey_features(nlp: Language, labelled: LabelledPairs, seed: int = 0) -> FeatureSurvey:
    """Graded labels count as paraphrases from the middle of their scale."""
    random = np.random.default_rng(seed)
    # Shuffled, so that the first rows of a class are a fair sample of it.
    labelled = labelled.take(random.permutation(len(labelled)))
    is_same = labelled.targets[:, 0] >= 0.5
    same, own = (labelled.take(np.flatnonzero(mask)).pairs for mask in (is_same, ~is_same))
    if not same or not own:
        raise TextsimError("Features are measured on both paraphrases and other pairs.")
    # A first text with the second text of any other row.
    rows = np.flatnonzero(is_same)
    strangers = (rows + random.integers(1, len(labelled), len(rows))) % len(labelled)
    mixed = [(first, labelled.pairs[at][1]) for (first, _), at in zip(same, strangers, strict=True)]

    sample = nlp.pipe(text for pair in same[:PAIRS_PER_BATCH] for text in pair)
    docs = [doc for doc in sample if len(doc)]
    annotations = [name for name in ANNOTATIONS if any(doc.has_annotation(name) for doc in docs)]
    columns = [_compute_columns(nlp, pairs, annotations) for pairs in (same, own, mixed)]
    return FeatureSurvey(columns[0], {"own": columns[1], "random": columns[2]}, annotations)


def _compute_columns(
    nlp: Language, pairs: Sequence[tuple[str, str]], annotations: list[str]
) -> Columns:
    table, blocks = get_vectorizer(nlp).table, []
    for start in track(range(0, len(pairs), PAIRS_PER_BATCH), "Measuring features"):
        texts1, texts2 = zip(*pairs[start : start + PAIRS_PER_BATCH], strict=True)
        docs = zip(nlp.pipe(texts1), nlp.pipe(texts2), strict=True)
        spans = [(first[:], second[:]) for first, second in docs]
        blocks.append(
            PaperFeatures()(Pairs(texts1, texts2, str(nlp.lang), table, spans, annotations))
        )
    return dict(zip([*BINARY_NAMES, *QUANTITY_NAMES], np.concatenate(blocks).T, strict=True))
