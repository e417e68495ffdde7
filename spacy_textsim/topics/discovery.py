"""The topic of each text of a sample: a saved one, a seed's, a new one or none."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .anchors import Anchors, list_members
from .communities import cluster
from .model import TopicModel
from .novelty import find_novel, join_alike
from .sample import Sample
from .seeds import claim
from .space import make_space
from .topic import OTHER
from .view import View

# Templates must not make ordinary texts seem strays, nor unrelated texts make each other fit.
USUAL_FITS = 0.3, 0.7


class Discovered(NamedTuple):
    topics: np.ndarray  # the saved topics' numbers, then one for each seed, then the new groups'
    fits: np.ndarray
    usual_fit: float


@dataclass(frozen=True)
class Discovery:
    view: View
    model: TopicModel
    seeds: list[str]
    count: int | None
    min_size: int
    seed: int

    def run(self, sample: Sample) -> Discovered:
        model = self.model
        topics, fits = model.assign(sample.vectors)
        is_free = topics == OTHER
        if model.topics and len(topics):
            is_free |= find_novel(self.view, sample, model.anchors, self.seed)
        (free,) = is_free.nonzero()
        if not len(free):
            return Discovered(topics, fits, model.usual_fit)
        part = sample.take(free)
        groups = self._group(part)
        own_fits = self._anchor(part, groups).measure_own_fits()
        if not model.topics:
            model = replace(model, usual_fit=float(np.median(own_fits).clip(*USUAL_FITS)))
        is_kept = self._set_misfits_apart(part, groups, own_fits, model)
        topics[free[is_kept]] = len(model.topics) + groups[is_kept]
        is_judged = is_kept | (not model.topics)
        fits[free[is_judged]] = own_fits[is_judged]
        if not self.count:
            # A text that fits nothing but recurs often is a topic by itself.
            (recurring,) = ((topics == OTHER) & (sample.repeats >= self.min_size)).nonzero()
            first = len(model.topics) + max(len(self.seeds), groups.max() + 1)
            topics[recurring], fits[recurring] = first + np.arange(len(recurring)), 1
        return Discovered(topics, fits, model.usual_fit)

    def _group(self, sample: Sample) -> np.ndarray:
        if not self.seeds:
            return self._cluster(sample, self.count)
        groups = self._cluster(sample, None)
        claims = claim(self.view.encode(self.seeds), self._anchor(sample, groups))
        taken, rest = np.flatnonzero(claims != OTHER), np.flatnonzero(claims == OTHER)
        if self.count and len(rest):
            if not (left := self.count - len(np.unique(claims[taken]))):
                claimed = self._anchor(sample.take(taken), claims[taken])
                return claimed.assign(sample.vectors)[0]
            groups[rest] = self._cluster(sample.take(rest), left)
        return np.where(claims == OTHER, len(self.seeds) + groups, claims)

    def _cluster(self, sample: Sample, count: int | None) -> np.ndarray:
        groups = cluster(make_space(self.view, sample.texts, sample.vectors), count, self.seed)
        if self.model.topics:
            return join_alike(sample.vectors, groups, self.model.anchors)
        return groups

    def _anchor(self, sample: Sample, groups: np.ndarray) -> Anchors:
        return replace(self.model.anchors, vectors=sample.vectors, topics=groups)

    def _set_misfits_apart(
        self, sample: Sample, groups: np.ndarray, fits: np.ndarray, model: TopicModel
    ) -> np.ndarray:
        """Which texts keep their group. A chosen count is kept to, and so is a seed."""
        is_kept = np.zeros(len(groups), bool)
        for group, rows in list_members(groups):
            is_loose = fits[rows].mean() < model.sure_fit
            kept = rows[fits[rows] >= (model.sure_fit if is_loose else model.least_fit)]
            if self.count or group < len(self.seeds):
                is_kept[kept if len(kept) else rows] = True
            elif sample.weights[kept].sum() >= self.min_size:
                is_kept[kept] = True
        return is_kept
