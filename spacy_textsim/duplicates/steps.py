"""Steps of finding duplicates, which one machine takes on all rows and a cluster on each part."""

from collections.abc import Callable

import numpy as np

from ..pairs.likely.likeness import Likeness
from .candidates import NEIGHBOURS, CandidateSearch, choose_floors
from .groups import KEPT, Verdicts
from .repeats import find_runs
from .verifier import Verifier

# Of rows with the same words, and so the same vector, only this many can be found.
MAX_TWINS = 2 * NEIGHBOURS
# How much lower the cosine of a likely duplicate may be; the more so if one code can tell.
LIKELY_ALLOWANCE, CODED_ALLOWANCE = 0.14, 0.1


def choose_roles(rows: np.ndarray, reference_count: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Which rows search, and which can be found. References, if there are any, come first."""
    is_query = rows >= (reference_count or 0)
    return is_query, is_query if reference_count is None else ~is_query


def try_equal_wordings(
    verifier: Verifier,
    verdicts: Verdicts,
    groups: np.ndarray,
    is_query: np.ndarray,
    is_target: np.ndarray,
) -> np.ndarray:
    """Rows that differ only in case, punctuation and spacing need no search, and would crowd it.

    Returns which rows are left for the search. In an unknown language, that would be guesswork.
    """
    rows = np.arange(len(groups))
    firsts = find_runs(verifier.wording.skeletons, verifier.asides, groups).firsts
    verdicts.add(np.column_stack([rows, firsts])[verifier.is_known & is_query & is_target[firsts]])
    return (verdicts.assign()[0] == KEPT) & ~verifier.is_foreign


def choose_search_vectors(
    likeness: Likeness, has_scorer: bool
) -> Callable[[np.ndarray], np.ndarray]:
    """Without a scorer the cosine of meanings decides, so the search must go by that alone."""
    return likeness.encode if has_scorer else likeness.encode_meanings


def prepare_search(
    verifier: Verifier,
    groups: np.ndarray,
    is_query: np.ndarray,
    is_target: np.ndarray,
) -> CandidateSearch:
    wording, likeness = verifier.wording, verifier.likeness
    twins = find_runs(wording.known_words, wording.unknown_words, groups, is_target)
    encode = choose_search_vectors(likeness, verifier.has_scorer)
    sure_floors = choose_floors(wording.known_counts)
    floors = sure_floors - np.float32(LIKELY_ALLOWANCE + CODED_ALLOWANCE * likeness.coded_share)
    if not verifier.has_scorer:
        sure_floors = np.minimum(sure_floors, np.float32(verifier.threshold - 1e-5))
    floors = np.minimum(floors, sure_floors)
    sure_floors[~verifier.is_known] = np.inf
    is_findable = is_target & (twins.ranks < MAX_TWINS)
    roles = groups, floors, sure_floors, is_query, is_findable
    return CandidateSearch(encode, likeness.encode_meanings, verifier.texts, *roles)
