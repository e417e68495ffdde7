"""The paper's features, measured on a set of labelled pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ..components.pipelines import get_vectorizer
from ..errors import TextsimError
from ..features.informativeness import measure_cumulative_gap, measure_q1, measure_q2
from ..features.pairs import ANNOTATIONS, Pairs
from ..features.paper_features import BINARY_NAMES, QUANTITY_NAMES, PaperFeatures
from ..progress import track
from ..training.labelled_pairs import LabelledPairs

PAIRS_PER_BATCH = 256

Columns = dict[str, np.ndarray]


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
