"""Steps of finding duplicates, which one machine takes on all rows and a cluster on each part."""

import numpy as np
from spacy.language import Language

from ..vectors.pipelines import get_vectorizer
from .candidates import NEIGHBOURS, CandidateSearch, choose_floors
from .groups import KEPT, Verdicts
from .repeats import find_runs
from .verifier import Verifier

# Of rows with the same known words, and so the same vector, only this many can be found.
MAX_TWINS = 2 * NEIGHBOURS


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

    Returns which rows are left for the search.
    """
    rows, firsts = np.arange(len(groups)), find_runs(verifier.wording.skeletons, groups).firsts
    is_known = verifier.wording.known_counts > 0
    verdicts.add(np.column_stack([rows, firsts])[is_known & is_query & is_target[firsts]])
    return (verdicts.assign()[0] == KEPT) & is_known


def prepare_search(
    nlp: Language,
    verifier: Verifier,
    threshold: float,
    groups: np.ndarray,
    is_query: np.ndarray,
    is_target: np.ndarray,
) -> CandidateSearch:
    wording = verifier.wording
    is_findable = find_runs(wording.known_words, groups, is_target).ranks < MAX_TWINS
    floors = choose_floors(wording.known_counts)
    if not verifier.has_scorer:
        floors = np.minimum(floors, np.float32(threshold - 1e-5))
    table = get_vectorizer(nlp).table
    return CandidateSearch(table, verifier.texts, groups, floors, is_query, is_target & is_findable)
