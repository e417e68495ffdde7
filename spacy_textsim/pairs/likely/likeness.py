"""One file's texts, and the likely model's view of any pairs of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.calibration import sigmoid
from ...core.progress import track
from ...tables.splitter import measure_lengths
from ...tables.table import Table
from ...tables.weighted import multiply_pairs, normalize
from ...vectors.job_encoder import JobEncoder
from ...vectors.sentence_encoder import TEXTS_PER_STEP
from .evidence import compare_spellings
from .model import KINDS, MEANING, PROSE, LikelyModel, add_products, describe_context, mix_kinds
from .spelling import Frequencies

PAIRS_PER_STEP = 50_000
# The embedded encoder is slow beside the table. It reads only prose whose rank lies in this range,
# and of a large file only this share.
DOUBTFUL_RANKS = -2.0, 2.0
MIN_READ_CHARACTERS, READ_SHARE = 250_000, 0.02
# Equal texts, which only their wrapping sets apart, are likely duplicates in any file.
SAME_TEXT_LOGIT = 20

# Some encoders give any two texts a high cosine. These show how high.
_UNRELATED = [
    *("Where is my parcel?", "The printer is out of toner", "Owls hunt at night"),
    *("Interest rates rose again", "A recipe for lentil soup", "She plays the cello"),
]


class Weighed(NamedTuple):
    """What the model makes of each pair alone."""

    ranks: np.ndarray
    learned: np.ndarray
    prose: np.ndarray  # the share of that kind


class Likeness:
    """A pair is two positions in `texts`. `frequencies` may be those of a larger file."""

    def __init__(
        self,
        model: LikelyModel,
        table: Table,
        encoder: JobEncoder | None,
        frequencies: Frequencies,
        texts: Sequence[str],
        *,
        reads_all: bool = False,
    ) -> None:
        self.model, self.texts, self.frequencies = model, texts, frequencies
        self._table, self._encoder = table, encoder
        self.is_named = encoder is not None and encoder.is_named
        self._lengths = measure_lengths(texts)
        self._room = max(MIN_READ_CHARACTERS, READ_SHARE * self._lengths.sum())
        self._reads_all = reads_all
        self._places = np.full(len(texts), -1)  # of the texts that the encoder has read
        self._vectors = np.empty((0, 0), np.float32)

    def encode_meanings(self, rows: np.ndarray) -> np.ndarray:
        """By the table, unless the user named an encoder."""
        if not self.is_named:
            return self._table.encode(self._take(rows))
        self.read(rows)
        return self._vectors[self._places[rows]]

    def encode(self, rows: np.ndarray) -> np.ndarray:
        """Vectors of meaning and spelling together, among which candidates are sought."""
        vectors = self.encode_meanings(rows)
        if self.is_named:
            vectors = normalize(vectors - self._common)
        self.frequencies.add_sketches(self._take(rows), vectors, 0.35 + 0.25 * self.coded_share)
        return vectors

    @cached_property
    def coded_share(self) -> float:
        return float(mix_kinds(self.frequencies, np.zeros(1))[0, KINDS.index("coded")])

    def measure(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's evidence, and its kinds."""
        sides = self._take(pairs[:, 0]), self._take(pairs[:, 1])
        kinds = mix_kinds(self.frequencies, self._lengths[pairs].min(axis=1))
        meanings = (
            np.zeros(len(pairs), np.float32)
            if self.is_named
            else self._table.compute_cosines(*sides)
        )
        rows = add_products(compare_spellings(self.frequencies, *sides), meanings)
        if self._encoder is not None:
            self.read(self._choose_to_read(pairs, self.model.rank(rows, kinds), kinds))
            is_read = (self._places[pairs] >= 0).all(axis=1) & (
                self.is_named | (kinds[:, PROSE] > 0)
            )
            if is_read.any():
                cosines = multiply_pairs(self._vectors, *self._places[pairs[is_read].T])
                usual = self._common @ self._common
                rows[is_read, MEANING] = (cosines - usual) / (1 - usual)
        return rows, kinds

    def weigh(self, pairs: np.ndarray) -> Weighed:
        out = Weighed(*np.empty((3, len(pairs)), np.float32))
        for start in track(range(0, len(pairs), PAIRS_PER_STEP), "Weighing pairs"):
            step = slice(start, start + PAIRS_PER_STEP)
            rows, kinds = self.measure(pairs[step])
            out.ranks[step], out.prose[step] = self.model.rank(rows, kinds), kinds[:, PROSE]
            out.learned[step] = self.model.add_learned(rows)
            is_same = np.fromiter(map(str.__eq__, *map(self._take, pairs[step].T)), bool)
            out.learned[step] += SAME_TEXT_LOGIT * is_same
        return out

    def score(self, weighed: Weighed, rivals: np.ndarray | None = None) -> np.ndarray:
        context = describe_context(weighed.ranks, rivals, weighed.prose)
        return sigmoid(context @ self.model.context + weighed.learned).astype(np.float32)

    def mark_read(self) -> np.ndarray:
        """For each text, whether the encoder has read it."""
        return self._places >= 0

    def _take(self, rows: np.ndarray) -> list[str]:
        return [self.texts[row] for row in rows.tolist()]

    def _choose_to_read(
        self, pairs: np.ndarray, ranks: np.ndarray, kinds: np.ndarray
    ) -> np.ndarray:
        if self.is_named:
            return pairs.ravel()
        is_prose = kinds[:, PROSE] > 0.25
        if self._reads_all:
            return pairs[is_prose].ravel()
        chosen = np.flatnonzero(
            is_prose & (ranks > DOUBTFUL_RANKS[0]) & (ranks < DOUBTFUL_RANKS[1])
        )
        rows = pairs[chosen[np.argsort(np.abs(ranks[chosen]), kind="stable")]].ravel()
        rows = rows[np.sort(np.unique(rows, return_index=True)[1])]
        rows = rows[self._places[rows] < 0]
        rows = rows[self._lengths[rows].cumsum() <= self._room]
        self._room -= self._lengths[rows].sum()
        return rows

    def read(self, rows: np.ndarray) -> None:
        new = np.unique(rows[self._places[rows] < 0])
        if self._encoder is None:
            return
        for start in track(range(0, len(new), TEXTS_PER_STEP), "Encoding"):
            step, count = new[start : start + TEXTS_PER_STEP], len(self._vectors)
            vectors = self._encoder.encode(self._take(step))
            # In place, since a second copy may not fit. No view of them is ever handed out.
            self._vectors.resize((count + len(step), vectors.shape[1]), refcheck=False)
            self._vectors[count:], self._places[step] = vectors, count + np.arange(len(step))

    @cached_property
    def _common(self) -> np.ndarray:
        """The part that all the encoder's vectors have in common."""
        assert self._encoder is not None
        vectors = self._encoder.encode(_UNRELATED)
        usual = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean().clip(0, 0.95)
        return normalize(vectors.mean(axis=0, keepdims=True))[0] * np.sqrt(usual)
