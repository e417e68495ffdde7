"""The default head: linear SVMs on three views of the table's rows and on hashed n-grams."""

import numpy as np

from ...nn.kernels import multiply_rows
from ...tables.table import Lookup
from ...tables.weighted import sum_rows
from .base import Batch, Head, Settings
from .forms import find_small_rows, read_forms
from .ngrams import list_terms
from .solver import fit_svms
from .term_rows import TermRows, build_term_matrix
from .views import take_views

_BIAS_INPUT = 0.3


class FoldedRows:
    """The table's rows times a view's weights, each worked out when it is first needed."""

    def __init__(self, rows: np.ndarray, weights: np.ndarray) -> None:
        self.rows, self.weights = rows, weights
        self.products = np.zeros((len(rows), len(weights)), np.float32)
        self.is_ready = np.zeros(len(rows), bool)

    def prepare(self, ids: np.ndarray) -> np.ndarray:
        is_ready = self.is_ready[ids]
        if not is_ready.all():
            new = np.unique(ids[~is_ready])
            self.products[new] = _multiply(self.rows[new].astype(np.float32), self.weights)
            self.is_ready[new] = True
        return self.products


class LinearHead(Head):
    choices = {
        "form": (0, 1),
        "terms": (1.0, 0.5, 2.0),
        "opening": (0.3, 0.0, 0.7),
        "extremes": (0.7, 0.0),
        "cost": (1.0, 3.0),
        "soft_weights": (0, 1),
    }
    tuning_size = 40_000
    takes_invented_texts = True

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        super().__init__(arrays)
        self.terms = TermRows(arrays["keys"], arrays["rows"], arrays["scales"])
        self._folded: dict[str, FoldedRows] = {}

    @classmethod
    def fit(cls, batch: Batch, targets: np.ndarray, settings: Settings) -> "LinearHead":
        parts, centre = _list_parts(batch, settings)
        terms, arrays = list_terms(batch.lookup.words, batch.word_weights > 0), {}
        if settings.get("form"):
            arrays["is_small"] = find_small_rows(batch.lookup)
            subjects, outlines = read_forms(batch, arrays["is_small"])
            parts["subject"], terms = (subjects, settings["form"]), terms.join(outlines)
        names, widths = list(parts), [part.shape[1] for part, _ in parts.values()]
        column_factors = np.repeat([np.float32(factor) for _, factor in parts.values()], widths)
        dense = np.hstack([parts.pop(name)[0] for name in names])  # They take much memory.
        dense *= column_factors
        sparse, fold = build_term_matrix(batch, terms, targets.shape[1])
        sparse.data *= settings["terms"]
        weights, term_weights = fit_svms(dense, sparse, targets, settings["cost"])
        fitted = np.split(weights * column_factors, np.cumsum(widths)[:-1], axis=1)
        arrays |= zip(names, fitted, strict=True)
        arrays["bias"] = arrays["bias"][:, 0] - arrays["extremes"] @ centre - 1
        arrays |= fold(term_weights * settings["terms"])
        return cls({name: np.ascontiguousarray(array) for name, array in arrays.items()})

    def score(self, batch: Batch) -> np.ndarray:
        views = take_views(batch.lookup, batch.word_weights)
        terms, scores = list_terms(batch.lookup.words, batch.word_weights > 0), self.arrays["bias"]
        if "subject" in self.arrays:
            subjects, outlines = read_forms(batch, self.arrays["is_small"])
            terms = terms.join(outlines)
            scores = scores + _multiply(subjects, self.arrays["subject"])
        scores = scores + self.terms.score(batch, terms)
        scores += self._score_sum(batch.lookup, views.ranges, views.whole, "whole")
        if self.arrays["opening"].any():
            scores += self._score_sum(batch.lookup, views.ranges, views.opening, "opening")
        if self.arrays["extremes"].any():
            scores += _multiply(views.extremes, self.arrays["extremes"])
        if batch.additions is not None:
            scores += _multiply(batch.additions, self.arrays["whole"])
        return scores

    def _score_sum(
        self, lookup: Lookup, ranges: np.ndarray, scales: np.ndarray, view: str
    ) -> np.ndarray:
        ids, folded = lookup.words.ids, self._folded.get(view)
        if folded is None or folded.rows is not lookup.rows:
            folded = self._folded[view] = FoldedRows(lookup.rows, self.arrays[view])
        return sum_rows(ranges, ids, scales, folded.prepare(ids))


def _list_parts(
    batch: Batch, settings: Settings
) -> tuple[dict[str, tuple[np.ndarray, float]], np.ndarray]:
    """The dense inputs, each with its factor, and the centre that was taken off the extremes."""
    views, (words, rows, _) = take_views(batch.lookup, batch.word_weights), batch.lookup
    whole, opening = (
        sum_rows(views.ranges, words.ids, scales, rows) for scales in (views.whole, views.opening)
    )
    if batch.additions is not None:
        whole += batch.additions
    extremes, centre = views.extremes, views.extremes.mean(axis=0)
    extremes -= centre
    spread = max(float(np.linalg.norm(extremes) / np.sqrt(len(extremes))), 0.1)
    parts = {
        "whole": (whole, 1.0),
        "opening": (opening, settings["opening"]),
        "extremes": (extremes, settings["extremes"] / spread),
        "bias": (np.ones((len(whole), 1), np.float32), _BIAS_INPUT),
    }
    return parts, centre


def _multiply(inputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return multiply_rows(inputs, weights, np.zeros(0, np.float32))
