"""Exact repeats, then candidates by vector, then the scorer's verdict on each."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.limits import DEFAULT_THRESHOLD, check_row_count, check_threshold
from ..core.texts import Text, get_strings
from .groups import KEPT, Verdicts
from .repeats import find_repeats, follow_firsts, number_groups
from .steps import choose_roles, prepare_search, try_equal_wordings
from .verifier import Verifier


@dataclass(frozen=True)
class Duplicates:
    """What `find_duplicates` finds. Rows count from 0.

    With `against`, the rows that are pointed to are positions in `against`.

    duplicate_of: For each text, the kept row that it repeats, or -1.
    scores: For each text, its score against that row, or 0.
    rejected: An array of pairs: a kept text, and a neighbour that it was tried against.
    rejected_scores: The score of each such pair, or NaN if it cannot be verified.
    blank_count: The number of empty texts.
    unknown_count: The number of texts with no word that the table knows.
    threshold: The threshold that was used.
    """

    duplicate_of: np.ndarray
    scores: np.ndarray
    rejected: np.ndarray
    rejected_scores: np.ndarray
    blank_count: int
    unknown_count: int
    threshold: float

    @property
    def unverified_count(self) -> int:
        """The number of pairs that cannot be verified."""
        return int(np.isnan(self.rejected_scores).sum())

    @cached_property
    def groups(self) -> list[list[int]]:
        """Each row that has duplicates, followed by them."""
        groups: dict[int, list[int]] = {}
        rows = np.flatnonzero(self.duplicate_of != KEPT)
        for row, kept in zip(rows.tolist(), self.duplicate_of[rows].tolist(), strict=True):
            groups.setdefault(kept, [kept]).append(row)
        return sorted(groups.values())


def find_duplicates(
    nlp: Language,
    texts: Iterable[Text],
    *,
    threshold: float = DEFAULT_THRESHOLD,
    against: Iterable[Text] | None = None,
    within: Iterable[Hashable] | None = None,
    against_within: Iterable[Hashable] | None = None,
    verify: bool = True,
) -> Duplicates:
    """Point each text to an earlier one that says the same.

    nlp: A pipeline with a `sif_vectorizer`. Its scorer verifies the pairs; an English pipeline
        without one borrows the embedded scorer.
    texts: Strings, Docs or Spans.
    threshold: The least probability of the same meaning; without `verify`, the least cosine.
    against: Other texts. Each text is then looked for among these only.
    within: A value for each text. Only texts with equal values are merged.
    against_within: Such a value for each text of `against`.
    verify: False skips the scorer and the check, and so merges look-alikes.
    RETURNS: A `Duplicates`.
    RAISES: The threshold is out of range, `within` has the wrong length, there are too many texts,
        or there is no scorer for the language.
    """
    check_threshold(threshold)
    references, own = get_strings(() if against is None else against), get_strings(texts)
    strings, first_own = references + own, len(references)
    check_row_count(len(strings), "Use `textsim dedupe` with --workers or --scheduler.")
    groups = _read_groups(within, len(own), against_within, len(references))
    firsts, distinct, is_blank = find_repeats(strings, groups)

    reference_count = None if against is None else int(np.sum(distinct < first_own))
    verifier = Verifier(nlp, [strings[row] for row in distinct.tolist()], verify, threshold)
    verdicts = Verdicts(verifier.score, threshold, len(distinct))
    _try_candidates(nlp, verifier, verdicts, groups[distinct], reference_count)
    matches, match_scores = verdicts.assign()

    duplicate_of, scores = np.full(len(strings), KEPT), np.zeros(len(strings), np.float32)
    duplicate_of[distinct] = np.where(matches == KEPT, KEPT, distinct[matches])
    scores[distinct] = match_scores
    pointable = np.arange(len(strings)) if against is None else first_own
    duplicate_of, scores = follow_firsts(firsts, duplicate_of[firsts], scores[firsts], pointable)

    is_apart = (matches[verdicts.pairs] == KEPT).all(axis=1)
    is_unknown = np.isin(firsts, distinct[verifier.wording.known_counts == 0])
    return Duplicates(
        duplicate_of=duplicate_of[first_own:],
        scores=scores[first_own:],
        rejected=distinct[verdicts.pairs[is_apart]] - [first_own, 0],
        rejected_scores=verdicts.scores[is_apart],
        blank_count=int(is_blank[first_own:].sum()),
        unknown_count=int(is_unknown[first_own:].sum()),
        threshold=threshold,
    )


def _read_groups(
    within: Iterable[Hashable] | None,
    count: int,
    against_within: Iterable[Hashable] | None,
    reference_count: int,
) -> np.ndarray:
    if within is None and against_within is None:
        return np.zeros(reference_count + count, np.int64)
    values: list[Hashable] = []
    for name, given, size in (
        ("against_within", against_within, reference_count),
        ("within", within, count),
    ):
        listed = [] if given is None or isinstance(given, str) else list(given)
        if len(listed) != size:
            raise TextsimError(
                f"`{name}` needs a value for each of {size} texts, not {len(listed)}."
            )
        values += listed
    return number_groups(values)


def _try_candidates(
    nlp: Language,
    verifier: Verifier,
    verdicts: Verdicts,
    groups: np.ndarray,
    reference_count: int | None,
) -> None:
    is_query, is_target = choose_roles(np.arange(len(groups)), reference_count)
    is_open = try_equal_wordings(verifier, verdicts, groups, is_query, is_target)
    search = prepare_search(
        nlp, verifier, verdicts.threshold, groups, is_query & is_open, is_target & is_open
    )
    pairs = search.find_pairs()
    verdicts.add(np.concatenate([pairs, search.find_crowded_out(pairs)]))
    if reference_count is None:
        verdicts.follow_chains()
