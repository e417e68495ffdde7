"""The second tier: among the rows that are no sure duplicates, those that a person should see."""

from typing import NamedTuple

import numpy as np

from ..pairs.likely.likeness import Likeness, Weighed
from ..pairs.likely.model import choose_threshold, describe_context, raise_threshold
from .groups import Verdicts, list_distinct, mark_new

MAX_QUESTIONS = 500
# Below this rank a pair is dropped at once, since no refit would raise it far enough.
LOWEST_RANK = -5.0
HALF_TRUSTED_LABELS = 50

_SMALL_WORDS = "the a an of to in is are be not it when should on from that my i".split()  # noqa: SIM905


class Likely(NamedTuple):
    likely_of: np.ndarray
    scores: np.ndarray
    questions: np.ndarray  # (pairs, 2): those whose answers would teach most, the first first
    question_scores: np.ndarray
    threshold: float


class LikelyTier:
    """Scores the candidates of one file, each in the light of its texts' other candidates."""

    def __init__(self, likeness: Likeness, pairs: np.ndarray, query_count: int) -> None:
        self.likeness, self._query_count, self._label_count = likeness, query_count, 0
        self.set_pairs(pairs)
        self.best = find_best_ranks(self.pairs, self._weighed.ranks, len(likeness.texts))

    def set_pairs(self, pairs: np.ndarray) -> None:
        self.pairs, self._weighed = weigh_candidates(self.likeness, pairs)

    def score(self, pairs: np.ndarray, weighed: Weighed | None = None) -> np.ndarray:
        weighed = weighed or self.likeness.weigh(pairs)
        return self.likeness.score(weighed, self.best[pairs])

    def describe(self, pairs: np.ndarray) -> np.ndarray:
        """The context of each pair, for fitting the model."""
        ranks, _, prose = self.likeness.weigh(pairs)
        return describe_context(ranks, self.best[pairs], prose)

    def learn(self, pairs: np.ndarray, targets: np.ndarray) -> None:
        rows, _ = self.likeness.measure(pairs)
        self.likeness.model = self.likeness.model.refit(rows, self.describe(pairs), targets)
        self._weighed = self.likeness.weigh(self.pairs)
        self._label_count = len(pairs)

    def choose_threshold(self) -> float:
        """The model's, adapted to the file. With labels, it moves to the best that they foresee."""
        model, scores = self.likeness.model, self.score(self.pairs, self._weighed)
        if not len(scores):
            return model.threshold
        best = np.zeros(len(self.best), np.float32)
        np.maximum.at(best, self.pairs[:, 0], scores)
        prose = float(self._weighed.prose.mean())
        adapted = adapt_threshold(self.likeness, best, self._query_count, prose)
        trust = self._label_count / (self._label_count + HALF_TRUSTED_LABELS)
        return (
            trust * choose_threshold(scores, scores) + (1 - trust) * adapted if trust else adapted
        )

    def assign(self, is_open: np.ndarray, decided: np.ndarray, follows_chains: bool) -> Likely:
        """Only open rows are pointed from or to. A decided pair is neither joined nor asked."""
        count, threshold = len(is_open), self.choose_threshold()
        verdicts = Verdicts(self.score, threshold, count)
        verdicts.record(decided, np.zeros(len(decided), np.float32))
        is_chosen = mark_new(self.pairs, decided, count) & is_open[self.pairs].all(axis=1)
        pairs, scores = self.pairs[is_chosen], self.score(self.pairs, self._weighed)[is_chosen]
        verdicts.record(pairs, scores)
        if follows_chains:
            verdicts.follow_chains()
        asked = _choose_questions(pairs, scores, threshold)
        return Likely(*verdicts.assign(), pairs[asked], scores[asked], threshold)


def weigh_candidates(likeness: Likeness, pairs: np.ndarray) -> tuple[np.ndarray, Weighed]:
    """Each pair once, as (later, earlier), without the hopeless ones."""
    pairs = list_distinct(pairs, len(likeness.texts))
    weighed = likeness.weigh(pairs)
    is_kept = weighed.ranks > LOWEST_RANK
    return pairs[is_kept], Weighed(*(part[is_kept] for part in weighed))


def find_best_ranks(pairs: np.ndarray, ranks: np.ndarray, row_count: int) -> np.ndarray:
    best = np.full(row_count, -np.inf, np.float32)
    np.maximum.at(best, pairs, ranks[:, None])
    return best


def adapt_threshold(likeness: Likeness, best: np.ndarray, query_count: int, prose: float) -> float:
    """`best` has each later row's best score, and `prose` is that kind's mean share in a pair."""
    model, frequencies = likeness.model, likeness.frequencies
    # A backlog may be full of codes, and is still no list of products.
    sentences = np.interp(frequencies.measure_share(_SMALL_WORDS), (0.04, 0.08), (0, 1))
    # A user's labels show how files of their own kind are, and say nothing of others.
    caution = max(prose, float(sentences)) * (1 - model.measure_familiarity(frequencies))
    return raise_threshold(model.threshold, best, query_count, caution)


def _choose_questions(pairs: np.ndarray, scores: np.ndarray, threshold: float) -> np.ndarray:
    """The pairs nearest the threshold. A row is asked about once, so that the questions vary."""
    order = np.argsort(np.abs(scores - threshold), kind="stable")[: 20 * MAX_QUESTIONS]
    seen: set[int] = set()
    asked = []
    for at, pair in zip(order.tolist(), pairs[order].tolist(), strict=True):
        if seen.isdisjoint(pair) and abs(scores[at] - threshold) < 0.4:
            seen.update(pair)
            asked.append(at)
    return np.array(asked[:MAX_QUESTIONS], int)
