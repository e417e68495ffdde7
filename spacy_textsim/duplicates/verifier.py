from collections.abc import Sequence

import numpy as np
from spacy.language import Language

from ..core.progress import track
from ..pairs.alignment.reader import MAX_CHARACTERS
from ..pairs.pipelines import choose_scoring_pipeline, get_scorer
from ..tables.splitter import measure_lengths
from ..vectors.pipelines import get_vectorizer
from .wording import read_wording

PAIRS_PER_STEP = 50_000


class Verifier:
    """Scores pairs of rows, by the scorer and the check, or else by their cosine."""

    def __init__(
        self, nlp: Language, texts: Sequence[str], has_scorer: bool, threshold: float
    ) -> None:
        self.texts, self.has_scorer, self._threshold = texts, has_scorer, threshold
        self._table = get_vectorizer(nlp).table
        if has_scorer:
            self._nlp = choose_scoring_pipeline(nlp)
            self._table = get_scorer(self._nlp).table
        self.wording = read_wording(self._table, texts)
        self._is_readable = self.wording.known_counts > 0
        self._is_readable &= measure_lengths(texts) <= MAX_CHARACTERS

    def score(self, pairs: np.ndarray) -> np.ndarray:
        """NaN where a text is too long, or the two differ in words that the table does not know."""
        unknown_words = self.wording.unknown_words[pairs]
        is_verifiable = unknown_words[:, 0] == unknown_words[:, 1]
        chosen = np.flatnonzero(is_verifiable & self._is_readable[pairs].all(axis=1))
        scores = np.full(len(pairs), np.nan, np.float32)
        for start in track(range(0, len(chosen), PAIRS_PER_STEP), "Verifying"):
            step = chosen[start : start + PAIRS_PER_STEP]
            sides = [[self.texts[row] for row in side] for side in pairs[step].T.tolist()]
            scores[step] = self._compare(*sides)
        return scores

    def _compare(self, texts1: list[str], texts2: list[str]) -> np.ndarray:
        if self.has_scorer:
            return get_scorer(self._nlp).compare(
                texts1, texts2, self._nlp, threshold=self._threshold
            )
        return self._table.compute_cosines(texts1, texts2).round(5)
