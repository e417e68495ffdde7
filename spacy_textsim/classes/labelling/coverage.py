"""Choosing texts that are in doubt, typical of other doubtful ones, and unlike each other."""

import heapq
from collections.abc import Sequence

import numpy as np

from ..space import Space, centre

# The picks are made among the most doubtful texts.
CANDIDATES_A_PICK, MIN_CANDIDATES, MAX_CANDIDATES = 20, 1000, 5000


def measure_doubts(probabilities: np.ndarray, is_multilabel: bool) -> np.ndarray:
    """One less the margin between the two likeliest answers."""
    if is_multilabel or probabilities.shape[1] < 2:
        return 1 - np.abs(2 * probabilities - 1).min(axis=1)
    return 1 - np.ptp(np.partition(probabilities, -2, axis=1)[:, -2:], axis=1)


def choose_texts(
    space: Space, texts: Sequence[str], doubts: np.ndarray, known: Sequence[str], count: int
) -> np.ndarray:
    """Positions in `texts`, the best first. What is like a `known` text is worth less."""
    random = np.random.default_rng(0)
    order = np.lexsort([random.random(len(texts)), -doubts])
    size = min(max(CANDIDATES_A_PICK * count, MIN_CANDIDATES), MAX_CANDIDATES)
    candidates = order[:size]
    sampled = [known[row] for row in random.permutation(len(known))[:MAX_CANDIDATES]]
    vectors = centre(space.encode([texts[row] for row in candidates] + sampled))
    likeness = np.square((vectors[: len(candidates)] @ vectors.T).clip(0))
    likeness, covered = np.hsplit(likeness, [len(candidates)])
    picks = _cover(likeness, doubts[candidates], covered.max(axis=1, initial=0), count)
    return np.append(candidates[picks], order[size:])[:count]


def _cover(likeness: np.ndarray, doubts: np.ndarray, covered: np.ndarray, count: int) -> list[int]:
    """Each pick adds most to the texts' sum of doubt times likeness to their nearest pick.

    Gains only shrink as picks are made, so most need not be measured again.
    """
    queue = [(-np.inf, row) for row in range(len(doubts))]
    picks: list[int] = []
    while queue and len(picks) < count:
        row, measured = heapq.heappop(queue)[1], set()
        while row not in measured:
            measured.add(row)
            gain = float((likeness[row] - covered).clip(0) @ doubts)
            row = heapq.heappushpop(queue, (-gain, row))[1]
        picks.append(row)
        covered = np.maximum(covered, likeness[row])
    return picks
