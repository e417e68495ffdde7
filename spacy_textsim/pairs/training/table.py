"""Tunes a table so that cosines follow a user's scored or labelled pairs."""

import logging
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import vstack
from spacy.language import Language

from ...core.errors import TextsimError
from ...core.progress import track
from ...nn.configs import read_config
from ...tables.sif import count_pieces
from ...tables.table import Table
from ...vectors.content import choose_cleaner
from ...vectors.distillation.losses import correlate_pairs
from ...vectors.distillation.row_learner import Rates, RowLearner
from ...vectors.pipelines import get_vectorizer
from ...vectors.replacement import replace_table
from ..metrics import measure_pairs
from .labelled_pairs import LabelledPairs, clean_splits

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TuningSettings:
    """The [tuning] section of a config."""

    epochs: int = 12
    batch_size: int = 64
    row_rate: float = 0.1
    weight_rate: float = 0.03
    mixing_rate: float = 0.03
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            kinds = (int, float) if name.endswith("rate") else (int,)
            if type(value) not in kinds or value < (2 if name == "batch_size" else 0):
                raise TextsimError(f"[tuning] {name} cannot be {value!r}.")


def load_tuning_settings(path: Path | None) -> TuningSettings:
    if path is None:
        return TuningSettings()
    section = read_config(path, interpolate=True).get("tuning")
    names = [field.name for field in fields(TuningSettings)]
    if section is None or set(section) - set(names):
        raise TextsimError(f"{path}: expected a [tuning] section with any of {', '.join(names)}.")
    return TuningSettings(**section)


def measure_table(table: Table, pairs: LabelledPairs) -> float:
    """Spearman's correlation of the cosines with the labels."""
    cosines = table.compute_cosines(*zip(*pairs.pairs, strict=True))
    return measure_pairs(pairs.targets.mean(axis=1), cosines.clip(-1, 1) / 2 + 0.5)["spearman"]


def tune_table(
    table: Table, training: LabelledPairs, dev: LabelledPairs, settings: TuningSettings
) -> Table:
    """The table at its best on dev, which is the given one if no epoch improves on it."""
    if type(table) is not Table:
        raise TextsimError("A floret table has no row for each word, so it cannot be tuned.")
    sides = [table.splitter.split(side) for side in zip(*training.pairs, strict=True)]
    counts = vstack([count_pieces(words, len(table.rows)) for words in sides], format="csr")
    is_known = table.weights != 0
    counts.data *= is_known[counts.indices]
    scores = training.targets.mean(axis=1)
    learner = RowLearner(table.rows * table.weights[:, None])
    rates = Rates(settings.row_rate, settings.weight_rate, settings.mixing_rate)
    rng = np.random.default_rng(settings.seed)
    best, best_score = table, measure_table(table, dev)
    before = best_score
    for _ in track(range(settings.epochs), "Tuning the table"):
        order = rng.permutation(len(training))
        for batch in np.array_split(order, len(order) // settings.batch_size + 1):
            both_sides = counts[np.concatenate([batch, batch + len(training)])]
            learner.step(both_sides, partial(correlate_pairs, scores=scores[batch]), rates)
        tuned = table.replace(learner.fold(), is_known).quantize()
        score = measure_table(tuned, dev)
        if score > best_score:
            best, best_score = tuned, score
    logger.info(f"Spearman on the held-out pairs: {before:.3f} before, {best_score:.3f} after.")
    return best


def tune_pipeline(
    nlp: Language,
    training: LabelledPairs,
    dev: LabelledPairs,
    settings: TuningSettings,
    raw: bool = False,
) -> None:
    training, dev = clean_splits(choose_cleaner(nlp, raw, training.texts), training, dev)
    replace_table(nlp, tune_table(get_vectorizer(nlp).table, training, dev, settings))
