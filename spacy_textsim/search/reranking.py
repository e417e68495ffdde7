"""A second look at the best hits, by the likely model."""

import re

import numpy as np
from spacy.language import Language

from ..core.texts import number_distinct
from ..pairs.comparison import number_pairs
from ..pairs.likely.spelling import Frequencies
from ..pairs.pipelines import make_likeness
from ..vectors.job_encoder import NONE, lend_table
from .entries import Entries
from .exact import Neighbours
from .reader import Reader

MIN_RERANKED = 30
# A hit moves this share of the way to 1, times its likely score to a power. In prose only a very
# confident verdict counts: a fainter one ranks worse than the first score does.
FULL_PULL, PROSE_POWER, CODED_POWER = 0.5, 20, 2

_COUNTED_TEXTS = 100_000
_WORD = re.compile(r"\w+")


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
        likely = likeness.score(likeness.weigh(pairs)).reshape(found.rows.shape)
        power = PROSE_POWER + (CODED_POWER - PROSE_POWER) * likeness.coded_share
        scores = _level_reorderings(found.scores, texts, pairs[:, 1])
        scores += FULL_PULL * likely**power * (1 - scores)
        order = np.lexsort((-found.scores, -likely, -scores))[:, :k]
        return Neighbours(*(np.take_along_axis(one, order, axis=1) for one in (found.rows, scores)))

    def _read(self, rows: np.ndarray) -> list[str]:
        return self._cleaner.clean(self._entries.texts.take(rows.tolist()))


def _level_reorderings(scores: np.ndarray, texts: list[str], hits: np.ndarray) -> np.ndarray:
    """The first score hardly sees word order, so hits of the same words start level."""
    _, wordings = number_distinct(tuple(sorted(_WORD.findall(text.lower()))) for text in texts)
    queries = np.repeat(np.arange(len(scores)), scores.shape[1])
    _, groups = np.unique(queries * len(texts) + wordings[hits], return_inverse=True)
    best = np.full(len(groups), -np.inf, np.float32)
    np.maximum.at(best, groups, scores.ravel())
    return best[groups].reshape(scores.shape)
