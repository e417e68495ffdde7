"""Both tiers on one machine, for texts that are distinct and in the order of their keeping."""

from typing import NamedTuple

import numpy as np

from .decisions import Decisions, obey
from .groups import KEPT, Verdicts, find_roots
from .likely import Likely, LikelyTier
from .steps import choose_roles, prepare_search, try_equal_wordings
from .verifier import Verifier


class Tiers(NamedTuple):
    duplicate_of: np.ndarray
    scores: np.ndarray
    verdicts: Verdicts
    likely: Likely
    precision: tuple[int, int]


def find_tiers(
    verifier: Verifier,
    groups: np.ndarray,
    reference_count: int | None,
    decisions: Decisions,
    originals: list[str],
) -> Tiers:
    """The verifier's `likeness` has its texts, then those that only the decisions hold.

    `originals` has all those as they were given, which is how decisions name them.
    """
    count, is_alone, likeness = len(groups), reference_count is None, verifier.likeness
    is_query, is_target = choose_roles(np.arange(count), reference_count)
    accepted, rejected = decisions.locate(originals[:count], groups)
    if not is_alone:
        accepted, rejected = (
            p[is_query[p[:, 0]] & is_target[p[:, 1]]] for p in (accepted, rejected)
        )

    verdicts = Verdicts(verifier.score, verifier.threshold, count)
    verdicts.record(rejected, np.zeros(len(rejected), np.float32))
    is_open = try_equal_wordings(verifier, verdicts, groups, is_query, is_target)
    search = prepare_search(verifier, groups, is_query & is_open, is_target & is_open)
    pairs, is_close = search.find_pairs()
    crowded_out = search.find_crowded_out(pairs[is_close])
    verdicts.add(np.concatenate([pairs[is_close], crowded_out]))
    if is_alone:
        verdicts.follow_chains()
    matches, scores = verdicts.assign()

    pairs = hand_to_roots(np.concatenate([pairs, crowded_out]), matches, is_query)
    tier = LikelyTier(likeness, pairs, len(likeness.texts) - (reference_count or 0))
    precision = _learn(tier, decisions, originals) if decisions.all else (0, 0)
    if not is_alone:
        matches[accepted[:, 0]] = KEPT  # A pointer must not join two references.
    decided = obey(matches, accepted, rejected)
    scores = np.where(decided == KEPT, 0, np.where(decided == matches, scores, 1))
    scores[accepted[:, 0]] = 1
    if len(accepted):  # The survivor of an accepted pair takes over the other's candidates.
        tier.set_pairs(hand_to_roots(tier.pairs, decided, is_query))
    rejected = _point_to_roots(rejected, decided)
    is_kept = np.pad(decided == KEPT, (0, len(likeness.texts) - count))
    likely = tier.assign(is_kept, rejected, is_alone)
    likely_of = obey(likely.likely_of[:count], accepted[:0], rejected)
    likely = likely._replace(
        likely_of=likely_of, scores=likely.scores[:count] * (likely_of != KEPT)
    )
    return Tiers(decided, scores, verdicts, likely, precision)


def hand_to_roots(pairs: np.ndarray, pointers: np.ndarray, is_query: np.ndarray) -> np.ndarray:
    """A kept row takes over its duplicates' candidates. Two references are never a pair."""
    pairs = _point_to_roots(pairs, pointers)
    return pairs[is_query[pairs[:, 0]]]


def _point_to_roots(pairs: np.ndarray, pointers: np.ndarray) -> np.ndarray:
    """(later, earlier), with each duplicate replaced by its kept row."""
    roots = find_roots(pointers)
    return np.sort(roots[pairs], axis=1)[:, ::-1]


def _learn(tier: LikelyTier, decisions: Decisions, originals: list[str]) -> tuple[int, int]:
    """Returns how many of the pairs that the model had flagged were accepted, and their count."""
    decided = {text for decision in decisions.all for text in decision[:2]}
    rows = {text: row for row, text in enumerate(originals) if text in decided}
    pairs = np.array([(rows[one], rows[other]) for one, other, _ in decisions.all])
    targets = np.array([decision.is_same for decision in decisions.all])
    is_flagged = tier.score(pairs) >= tier.choose_threshold()
    tier.learn(pairs, targets.astype(float))
    return int(targets[is_flagged].sum()), int(is_flagged.sum())
