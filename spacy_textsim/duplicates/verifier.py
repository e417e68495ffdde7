import numpy as np
from spacy.language import Language

from ..core.progress import track
from ..pairs.alignment.reader import MAX_CHARACTERS
from ..pairs.likely.likeness import Likeness
from ..pairs.pipelines import choose_scoring_pipeline, get_scorer
from ..tables.splitter import measure_lengths
from ..vectors.pipelines import borrow_vectorizer
from .reading import Reading
from .repeats import find_firsts
from .wording import read_wording

PAIRS_PER_STEP = 50_000
NO_SCORER_CURE = " Or do without: `dedupe --no-verify`."


class Verifier:
    """Scores pairs of rows, by the scorer and the check, or else by their cosine."""

    def __init__(
        self,
        nlp: Language,
        reading: Reading,
        has_scorer: bool,
        threshold: float,
        likeness: Likeness,
    ) -> None:
        texts, asides, self.is_foreign = reading
        self.texts, self.has_scorer, self.threshold = texts, has_scorer, threshold
        self.asides = find_firsts(asides)
        self.likeness, table = likeness, borrow_vectorizer(nlp).table
        if has_scorer:
            self._nlp = choose_scoring_pipeline(nlp, NO_SCORER_CURE)
            table = get_scorer(self._nlp).table
        self.table, self.wording = table, read_wording(table, texts)
        # A named encoder may know words that the table does not.
        self._knows_all = likeness.is_named and not has_scorer
        self.is_known = (self.wording.known_counts > 0) | self._knows_all
        self._is_readable = self.is_known & (measure_lengths(texts) <= MAX_CHARACTERS)

    def score(self, pairs: np.ndarray) -> np.ndarray:
        """NaN where a text is too long, or the two differ in words that the table does not know.

        0 where their wrapping tells them apart, as another signature or link does.
        """
        unknown_words = self.wording.unknown_words[pairs]
        is_verifiable = (unknown_words[:, 0] == unknown_words[:, 1]) | self._knows_all
        is_open = np.equal(*self.asides[pairs].T)
        chosen = np.flatnonzero(is_open & is_verifiable & self._is_readable[pairs].all(axis=1))
        scores = np.where(is_open, np.nan, 0).astype(np.float32)
        for start in track(range(0, len(chosen), PAIRS_PER_STEP), "Verifying"):
            step = chosen[start : start + PAIRS_PER_STEP]
            scores[step] = self._compare(pairs[step])
        return scores

    def _compare(self, pairs: np.ndarray) -> np.ndarray:
        if not self.has_scorer:
            return np.einsum("ij,ij->i", *map(self.likeness.encode_meanings, pairs.T)).round(5)
        ones, others = ([self.texts[row] for row in side] for side in pairs.T.tolist())
        return get_scorer(self._nlp).compare(ones, others, self._nlp, threshold=self.threshold)
