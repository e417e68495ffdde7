from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.scorer import Scorer
from spacy.training import Example


def score_classes(
    examples: Iterable[Example], labels: Sequence[str], is_multilabel: bool
) -> dict[str, Any]:
    """The scores of spaCy's textcat, and how often the likeliest label is right."""
    labelled = [example for example in examples if set(labels) & set(example.reference.cats)]
    if not labelled:
        return {}
    hits = [
        example.reference.cats.get(max(labels, key=example.predicted.cats.__getitem__), 0) >= 0.5
        for example in labelled
    ]
    scores = Scorer.score_cats(labelled, "cats", labels=labels, multi_label=is_multilabel)
    return {**scores, "cats_accuracy": float(np.mean(hits))}
