"""The distinct texts that topics are found in, and how the other texts follow them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.progress import track
from ..core.texts import number_distinct
from .anchors import list_members
from .links import cut_cells
from .space import find_centres
from .topic import OTHER
from .view import View, strip_details

BATCH_SIZE = 8192
CELL_SIZE = 20
# So many of the most repeated texts are sure of a place, because each may be a topic by itself.
MOST_REPEATED = 500


class Sample(NamedTuple):
    texts: list[str]
    vectors: np.ndarray
    repeats: np.ndarray  # the rows that have each text
    weights: np.ndarray  # the rows that each text stands for

    def take(self, positions: np.ndarray) -> "Sample":
        texts = [self.texts[at] for at in positions.tolist()]
        return Sample(texts, *(part[positions] for part in self[1:]))  # type: ignore[call-overload]


class Collection:
    """Texts that differ only in links or numbers count as one."""

    def __init__(self, texts: Sequence[str], size: int, seed: int) -> None:
        numbers, self.text_of = number_distinct(map(strip_details, texts))
        self.distinct, self.seed = list(numbers), seed
        self.repeats = np.bincount(self.text_of)
        usable = np.random.default_rng(seed).permutation(np.flatnonzero(list(map(bool, numbers))))
        is_drawn = np.zeros(len(usable), bool)
        is_drawn[np.argsort(-self.repeats[usable], kind="stable")[: min(MOST_REPEATED, size)]] = (
            True
        )
        is_drawn[np.flatnonzero(~is_drawn)[: size - is_drawn.sum()]] = True
        self.drawn, self.rest = usable[is_drawn], usable[~is_drawn]

    def get_texts(self, positions: np.ndarray) -> list[str]:
        return [self.distinct[at] for at in positions.tolist()]

    def encode_sample(self, view: View) -> Sample:
        """Texts with no known word leave the sample."""
        vectors = view.encode(self.get_texts(self.drawn))
        is_known = vectors.any(axis=1)
        self.drawn = self.drawn[is_known]
        repeats = self.repeats[self.drawn]
        weights = repeats + self.repeats[self.rest].sum() / max(len(repeats), 1)
        return Sample(self.get_texts(self.drawn), vectors[is_known], repeats, weights)

    def spread(
        self, view: View, sample: Sample, topics: np.ndarray, fits: np.ndarray, least_fit: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's topic and fit, from the sample's. Other texts join their nearest cell."""
        all_topics, all_fits = np.full(len(self.distinct), OTHER), np.zeros(len(self.distinct))
        all_topics[self.drawn], all_fits[self.drawn] = topics, fits
        if len(self.rest) and len(topics):
            nearest, cosines = self._find_cells(view, view.to_quick(sample.vectors), topics)
            # The sample and the rest are drawn alike, so their fits should be alike.
            cosines *= np.median(fits) / max(np.median(cosines), 1e-6)
            all_topics[self.rest] = np.where(cosines > least_fit, nearest, OTHER)
            all_fits[self.rest] = cosines.clip(0, 1)
        return all_topics[self.text_of], all_fits[self.text_of]

    def _find_cells(
        self, view: View, vectors: np.ndarray, topics: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        cells = [
            find_centres(own, cut_cells(own, 1 + len(own) // CELL_SIZE, self.seed))
            for own in (vectors[rows] for _, rows in list_members(topics - OTHER))
        ]
        cell_topics = np.repeat(np.unique(topics), list(map(len, cells)))
        centres, nearest, cosines = np.vstack(cells), [], []
        for start in track(range(0, len(self.rest), BATCH_SIZE), "Assigning topics"):
            texts = self.get_texts(self.rest[start : start + BATCH_SIZE])
            products = view.encode_quickly(texts) @ centres.T
            nearest.append(products.argmax(axis=1))
            cosines.append(products[np.arange(len(texts)), nearest[-1]])
        return cell_topics[np.concatenate(nearest)], np.concatenate(cosines)
