"""A second look at the best hits, by the likely model."""

import numpy as np
from spacy.language import Language

from ..pairs.comparison import number_pairs
from ..pairs.likely.spelling import Frequencies
from ..pairs.pipelines import make_likeness
from ..vectors.job_encoder import NONE, lend_table
from .entries import Entries
from .exact import Neighbours
from .reader import Reader

MIN_RERANKED = 30
# A hit moves this share of the way to 1, times the likely score to that power. Only a confident
# verdict counts: in prose, a faint one ranks worse than the first score does.
FULL_PULL, POWER = 0.5, 6

_COUNTED_TEXTS = 100_000


class Reranker:
    def __init__(self, nlp: Language, reader: Reader, entries: Entries) -> None:
        self._nlp, self._cleaner = lend_table(nlp, reader.encoder), reader.cleaner
        self._entries, self.change_count = entries, entries.change_count
        rows = np.flatnonzero(~entries.is_removed)
        self._frequencies = Frequencies.count(self._read(rows[:: len(rows) // _COUNTED_TEXTS + 1]))

    def reorder(self, queries: list[str], found: Neighbours, k: int) -> Neighbours:
        asked = [query for query in queries for _ in range(found.rows.shape[1])]
        texts, pairs = number_pairs(asked, self._read(found.rows.ravel()))
        # The first score holds the encoder's opinion already.
        likeness = make_likeness(self._nlp, NONE, self._frequencies, texts)
        likely = likeness.score(likeness.weigh(pairs))
        pulls = FULL_PULL * likely.reshape(found.rows.shape) ** POWER
        scores = found.scores + pulls * (1 - found.scores)
        order = np.argsort(-scores, axis=1, kind="stable")[:, :k]
        return Neighbours(*(np.take_along_axis(one, order, axis=1) for one in (found.rows, scores)))

    def _read(self, rows: np.ndarray) -> list[str]:
        return self._cleaner.clean(self._entries.texts.take(rows.tolist()))
