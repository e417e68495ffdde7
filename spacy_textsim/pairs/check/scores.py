"""How the check's findings bear on a scorer's probabilities."""

import re
from collections.abc import Sequence

import numpy as np

from ...core.compiled import kernel
from ...tables.hashes import SEED, extend_hash
from ...tables.splitter import join_codes
from ..alignment.phrases import is_digit
from .check import Finding, load_check

DIFFERENT_SCORE, DOUBTFUL_SCORE, RESTYLED_SCORE = 0.25, 0.9, 0.97
# The network cannot see that every edit is a listed one, which makes the pair this much likelier.
EDITED_ODDS = 4.0
MIN_REWORDED_WORDS = 3

_WORD = re.compile(r"\w+")


def apply_check(
    lang: str,
    texts: tuple[Sequence[str], Sequence[str]],
    scores: np.ndarray,
    *,
    corrects: bool,
    threshold: float | None,
) -> None:
    """Change the scores in place. The check is Python, so it reads only pairs that it may change.

    `corrects` brings the embedded network's scores into line with the findings. `threshold` puts
    below it every pair that the check objects to.
    """
    if corrects:
        floor = min(DIFFERENT_SCORE, threshold or 1)
        may_be_restyled = np.equal(*map(hash_skeletons, texts))
        is_chosen = (scores >= floor) | may_be_restyled
    else:
        is_chosen = scores >= (np.inf if threshold is None else threshold)
    for row in np.flatnonzero(is_chosen).tolist():
        one, other = texts[0][row], texts[1][row]
        if scores[row] < min(DOUBTFUL_SCORE, threshold or 1) and _is_reworded(one, other):
            continue
        finding, objections = load_check(lang)(one, other)
        if corrects:
            scores[row] = _correct(scores[row].item(), finding)
        if objections and threshold is not None and scores[row] >= threshold:
            scores[row] = min(DIFFERENT_SCORE, threshold / 2)


def _is_reworded(one: str, other: str) -> bool:
    """So heavily that the check could only say that it has doubts."""
    ones, others = (set(_WORD.findall(text.lower())) for text in (one, other))
    return min(len(ones - others), len(others - ones)) >= MIN_REWORDED_WORDS


def _correct(score: float, finding: Finding) -> float:
    if finding == Finding.DIFFERENT:
        return min(score, DIFFERENT_SCORE)
    if finding == Finding.DOUBTFUL:
        return min(score, DOUBTFUL_SCORE)
    if finding == Finding.EDITED:
        raised = EDITED_ODDS * score / (EDITED_ODDS * score + 1 - score)
        return max(score, min(raised, RESTYLED_SCORE))
    return max(score, RESTYLED_SCORE) if finding == Finding.RESTYLED else score


def hash_skeletons(texts: Sequence[str]) -> np.ndarray:
    """Equal for texts that differ only in case, punctuation, spacing and metric units."""
    return _hash_skeletons(
        *join_codes([text if text.isascii() else text.lower() for text in texts])
    )


@kernel
def _hash_skeletons(codes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(bounds) - 1, np.uint64)
    for text in range(len(hashes)):
        state, is_after_number, is_in_unit = SEED, False, False
        for code in codes[bounds[text] : bounds[text + 1]]:
            is_letter = ord("a") <= code | 32 <= ord("z")
            is_in_unit = is_letter and (is_in_unit or is_after_number)
            is_after_number = is_digit(code) or (is_after_number and code == ord(" "))
            is_other_letter = 0xC0 <= code < 0x2000 or 0x3040 <= code < 0xFF00
            if (is_letter and not is_in_unit) or ord("1") <= code <= ord("9") or is_other_letter:
                state = extend_hash(state, code | 32)
        hashes[text] = state
    return hashes
