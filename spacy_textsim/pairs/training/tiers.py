"""What de-duplication needs beside a trained scorer: its likely model, and both thresholds."""

import logging
from dataclasses import replace

import numpy as np
from spacy.language import Language

from ...core.limits import DEFAULT_THRESHOLD
from ..comparison import number_pairs
from ..likely.model import choose_threshold, describe_context
from ..likely.spelling import Frequencies
from ..paraphrase_scorer import ParaphraseScorer
from ..pipelines import make_likeness
from .labelled_pairs import LabelledPairs

logger = logging.getLogger(__name__)

SURE_PRECISION = 0.95
SURE_THRESHOLDS = np.arange(50, 100) / 100
# Fewer merges than this cannot show that precision.
MIN_MERGES = 20


def fit_tiers(
    nlp: Language, scorer: ParaphraseScorer, training: LabelledPairs, dev: LabelledPairs
) -> None:
    """Save them in the scorer."""
    texts, pairs = number_pairs(*zip(*training.pairs, *dev.pairs, strict=True))
    targets = np.concatenate([training.targets[:, 0], dev.targets[:, 0]])
    likeness = make_likeness(nlp, None, Frequencies.count(texts), texts)
    rows, _ = likeness.measure(pairs)
    ranks, _, prose = likeness.weigh(pairs)
    likeness.model = likeness.model.refit(rows, describe_context(ranks, None, prose), targets)
    likely = choose_threshold(likeness.score(likeness.weigh(pairs)), targets)
    ones, others = zip(*dev.pairs, strict=True)
    scores = scorer.compare(ones, others, nlp, threshold=SURE_THRESHOLDS[0])
    sure = choose_sure_threshold(scores, dev.targets[:, 0] >= 0.5)
    model = replace(likeness.model, threshold=likely, profile=likeness.frequencies.take_profile())
    scorer.cfg |= {"threshold": sure, "likely": model.to_json()}
    logger.info(f"Thresholds: {sure:.2f} for a sure duplicate, {likely:.2f} for a likely one.")


def choose_sure_threshold(scores: np.ndarray, is_same: np.ndarray) -> float:
    """The lowest at which held-out merges were precise enough, else the usual one or the top."""
    for threshold in SURE_THRESHOLDS.tolist():
        merged = is_same[scores >= threshold]
        if len(merged) < MIN_MERGES:
            return max(threshold, DEFAULT_THRESHOLD)
        if merged.mean() >= SURE_PRECISION:
            return threshold
    return threshold
