"""Labelled texts as counts of words, from which the variance filter is fitted."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from ...tables.chinese import join_words
from ...tables.splitter import Splitter, Words
from .variance import WordScores, iterate_rows, measure_variance


def count_by_text(words: Words) -> tuple[np.ndarray, np.ndarray, csr_array]:
    """The distinct hashes, where each first occurs, and the counts as (texts, distinct words)."""
    hashes, firsts, columns = np.unique(words.hashes, return_index=True, return_inverse=True)
    entries = np.ones(len(columns), np.float32), (words.list_owners(), columns)
    return hashes, firsts, csr_array(entries, shape=(len(words.ranges), len(hashes)))


def _count_by_class(counts: csr_array, targets: np.ndarray) -> csr_array:
    """How many texts of each class hold each word, as (classes, words)."""
    return csr_array(targets.T, dtype=np.float32) @ counts.sign()


class WordScorer:
    """Algorithm 1 up to the sorting: VW = Var * a / (a + p(w))."""

    def __init__(
        self,
        splitter: Splitter,
        shares: Mapping[str, float],
        smoothing: float,
        pseudo_count: float,
    ) -> None:
        self.splitter = splitter
        self.pseudo_count = pseudo_count
        self._listed, _, counts = count_by_text(splitter.split(list(shares)))
        probabilities = counts.T @ np.fromiter(shares.values(), np.float64)
        self._sif_weights = smoothing / (smoothing + probabilities)

    def score(
        self, texts: Sequence[str], targets: np.ndarray, cut_rate: float, power: float
    ) -> WordScores:
        hashes, _, counts = count_by_text(self.splitter.split(texts))
        frequencies = _count_by_class(counts, targets)
        variances = measure_variance(frequencies, targets.sum(axis=0), self.pseudo_count)
        _, own, listed = np.intersect1d(hashes, self._listed, True, return_indices=True)
        weights = variances.copy()
        weights[own] *= self._sif_weights[listed]
        order = np.argsort(weights, kind="stable")
        cut = int(cut_rate * len(hashes))
        return WordScores(hashes[order], variances[order], weights[order], cut, power)

    def list_class_words(
        self, texts: Sequence[str], targets: np.ndarray, scores: WordScores, count: int, lang: str
    ) -> list[list[str]]:
        """For each class, the words with the highest VW times their excess share of its texts."""
        parts = self.splitter.split(texts)
        words, starts = join_words(texts, parts, lang)
        _, firsts, counts = count_by_text(words)
        frequencies, sizes = _count_by_class(counts, targets), targets.sum(axis=0)
        weights = np.add.reduceat(scores.variance_weights[scores.rank(parts)], starts)[firsts]
        totals, chosen = counts.sign().sum(axis=0), []
        for own, size in zip(iterate_rows(frequencies), sizes, strict=True):
            excess = own / max(size, 1) - (totals - own) / max(len(texts) - size, 1)
            marks = np.sqrt(weights) * excess
            best = np.argsort(-marks, kind="stable")[: 3 * count]
            chosen.append(firsts[best[marks[best] > 0]])
        forms = iter(self.splitter.spell(texts, words, np.concatenate(chosen)))
        spelled = [[next(forms) for _ in positions] for positions in chosen]
        # A normaliser may set Chinese characters apart.
        joined = [[form.replace(" ", "") for form in listed] for listed in spelled]
        return [list(filter(str.isalnum, listed))[:count] for listed in joined]
