"""Which texts of a later file are about something that the saved topics are not."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ..search.exact import search_exactly
from .anchors import VOTERS, Anchors
from .links import link_texts
from .sample import Sample
from .space import find_centres, make_space
from .view import View

# Among copies of a template any other wording would seem far away.
MAX_FIT = 0.9
DISTANCE_WEIGHT = 3
MIN_NOVELTY = 1.2
# Other writers word everything a little differently. Beyond this, most of the file is new.
MAX_DRIFT = 1.2
# A saved topic that swells has new neighbours too, but its texts are no farther than usual.
MIN_DISTANCE = 0.15
JOINING_COSINES = 0.6, 0.85


def find_novel(view: View, sample: Sample, anchors: Anchors, seed: int) -> np.ndarray:
    """Those that lie unusually far from the saved texts, among others of their own file."""
    size = len(sample.texts)
    saved = search_exactly(sample.vectors, anchors.vectors, min(VOTERS, len(anchors.topics)))
    own = search_exactly(sample.vectors, sample.vectors, min(VOTERS + 1, size)).scores[:, 1:]
    fits = anchors.rescale(saved.scores[:, :3].mean(axis=1))
    usual_fits = anchors.measure_own_fits()[saved.rows].mean(axis=1)
    distances = np.log((1 - np.minimum(fits, 0.99)) / (1 - np.minimum(usual_fits, MAX_FIT)))
    is_own = np.argsort(-np.hstack([saved.scores, own]), kind="stable") >= saved.scores.shape[1]
    is_own = is_own[:, :VOTERS]
    shares = np.average(is_own, axis=1, weights=np.arange(1, is_own.shape[1] + 1) ** -0.5)
    # One text proves little, so each is judged together with its neighbours.
    links = link_texts(make_space(view, sample.texts, sample.vectors), seed)
    for _ in range(2):
        distances, shares = (links @ values / links.sum(axis=1) for values in (distances, shares))
    excess = _to_log_odds(shares) - _to_log_odds(np.array(size / (size + len(anchors.topics))))
    novelty = excess + DISTANCE_WEIGHT * distances
    drift = np.median(novelty).clip(0, MAX_DRIFT)
    return (novelty - drift > MIN_NOVELTY) & (distances > MIN_DISTANCE)


def join_alike(vectors: np.ndarray, groups: np.ndarray, anchors: Anchors) -> np.ndarray:
    """A few texts by themselves split finely. New topics should be as far apart as saved ones."""
    if not groups.any():
        return groups
    saved = find_centres(anchors.vectors, anchors.topics)
    usual = np.median(anchors.rescale(saved @ saved.T - np.eye(len(saved))).max(axis=1))
    centres = find_centres(vectors, groups)
    distances = 1 - anchors.rescale(centres @ centres.T)[np.triu_indices(len(centres), 1)]
    tree = linkage(distances, "average")
    return fcluster(tree, 1 - usual.clip(*JOINING_COSINES), "distance")[groups] - 1


def _to_log_odds(shares: np.ndarray) -> np.ndarray:
    """Damped, so that one chance neighbour in a small file counts for little."""
    return np.log((shares + 0.05) / (1.02 - shares))
