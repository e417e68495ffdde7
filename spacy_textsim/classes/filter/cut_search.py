"""Algorithm 2 of CwVW-SIF: the accuracy on held-out texts as words drop out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import Ridge

from ...core.blas import ONE_BLAS_THREAD
from ...nn.svm import decide, fit_rbf_svms
from ...tables.table import Table
from ...tables.weighted import normalize, sum_rows, to_ranges
from ..validation import MAX_TEXTS, Split, Validation, is_better, sample
from .variance import WordScores, soften
from .word_counts import WordScorer, count_by_text

# An RBF SVM is fitted for every cut, and its time grows with the square of this.
RBF_PROBE_SIZE = 2500
_RIDGE = 0.3


class Choice(NamedTuple):
    power: float
    cut_rate: float
    unfiltered_accuracy: float | None
    accuracies: list[float]  # at each cut rate, with the chosen power


def _probe(
    vectors: np.ndarray, targets: np.ndarray, held_out: np.ndarray, rbf: dict[str, float] | None
) -> np.ndarray:
    """The held-out vectors' scores for each class, by ridge regression or else by an RBF SVM."""
    if rbf is None:
        return Ridge(_RIDGE, solver="cholesky").fit(vectors, targets).predict(held_out)
    return decide(fit_rbf_svms(vectors, targets.astype(float), **rbf), held_out)


def drop_words(
    table: Table, texts: Sequence[str], scores: WordScores, power: float, cuts: Sequence[int]
) -> Iterator[np.ndarray]:
    """The texts' vectors at each cut, in rising order. Each word's part is taken out once."""
    words, rows, weights = table.look_up(texts)
    _, firsts, counts = count_by_text(words)
    pieces = to_ranges(words.piece_bounds)[firsts]
    vectors = sum_rows(pieces, words.ids, weights[words.ids], rows).astype(np.float64)
    ranks, counts = scores.rank(words)[firsts], counts.tocsc()
    unfiltered = counts @ vectors
    vectors *= soften(np.append(scores.variances, 0), power)[ranks, None]
    sums, left, done = counts @ vectors, counts.sum(axis=1), 0
    for cut in cuts:
        dropped = np.flatnonzero((done <= ranks) & (ranks < cut))
        sums -= counts[:, dropped] @ vectors[dropped]
        left, done = left - counts[:, dropped].sum(axis=1), cut
        # Rounding leaves a trace where only unknown words remain.
        sums[np.abs(sums).max(axis=1) < 1e-9] = 0
        yield normalize(np.where(left[:, None] > 0, sums, unfiltered)).astype(np.float32)


def search_cut(
    table: Table,
    scorer: WordScorer,
    splits: Sequence[Split],
    *,
    rbf_probe: dict[str, float] | None,
    powers: Sequence[float],
    cut_rates: Sequence[float],
    min_gain: float,
) -> Choice:
    """The first power and the first rate stay, unless others gain `min_gain` standard errors."""
    if not splits:
        return Choice(powers[0], cut_rates[0], None, [])
    probe_size = MAX_TEXTS if rbf_probe is None else RBF_PROBE_SIZE
    fitted = [scorer.score(split.training.texts, split.training.targets, 0, 0) for split in splits]

    def measure(power: float, rates: Sequence[float]) -> np.ndarray:
        """Whether each held-out text is right, as (rates, texts)."""
        results = []
        for (training, held_out), scores in zip(splits, fitted, strict=True):
            training, held_out = sample(training, probe_size), sample(held_out)
            texts = training.texts + held_out.texts
            cuts, hits = [int(rate * len(scores.hashes)) for rate in rates], []
            for vectors in drop_words(table, texts, scores, power, cuts):
                known, new = np.split(vectors, [len(training)])
                guesses = _probe(known, training.targets, new, rbf_probe)
                hits.append(Validation(guesses, held_out.targets).hits)
            results.append(hits)
        return np.hstack(results)

    def choose(hits: np.ndarray) -> int:
        best = int(hits.mean(axis=1).argmax())
        return best if is_better(hits[best], hits[0], min_gain) else 0

    with ONE_BLAS_THREAD:
        by_power = np.vstack([measure(power, cut_rates[:1]) for power in powers])
        power = powers[choose(by_power)]
        by_rate = measure(power, cut_rates)
    rate = cut_rates[choose(by_rate)]
    return Choice(power, rate, float(by_power[0].mean()), by_rate.mean(axis=1).tolist())
