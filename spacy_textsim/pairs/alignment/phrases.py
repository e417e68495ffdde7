"""Finds the few stretches of a text that the rewriter, which is Python, needs to see."""

import numpy as np

from ...core.compiled import helper, kernel
from ...tables.hashes import get_value

# A word's role: it starts or continues a phrase, only continues one, or only joins two parts.
STARTS, CONTINUES, JOINS = range(3)

_FIRST_IDEOGRAPH = 0x2E80


@helper
def is_digit(code: int) -> bool:
    return ord("0") <= code <= ord("9")


@helper
def _may_be_special(code: int, before: int, after: int) -> bool:
    """Whether a character, with this many others on each side in its chunk, needs the grammar."""
    if after and code in (ord("'"), ord("."), ord("@"), ord(":"), ord(";"), ord("*")):
        return True
    if before and code in (ord("#"), ord("+"), ord("=")):
        return True
    return is_digit(code) or (code == ord("-") and 0 < before <= 2)


@kernel
def find_phrases(
    letters: np.ndarray,
    bounds: np.ndarray,
    ranges: np.ndarray,
    offsets: np.ndarray,
    hashes: np.ndarray,
    roles: np.ndarray,
) -> np.ndarray:
    """(start, end) in `letters` of each phrase. Phrases are made of whole unspaced chunks."""
    phrases = np.empty((len(hashes), 2), np.int64)
    count = 0
    for text in range(len(ranges)):
        word, stop = ranges[text]
        is_open = is_bridged = False
        while word < stop:
            start = end = bounds[text] + offsets[word, 0]
            role = JOINS + 1
            while word < stop and bounds[text] + offsets[word, 0] == end:
                if end > start and max(letters[end], letters[end - 1]) >= _FIRST_IDEOGRAPH:
                    break
                end = bounds[text] + offsets[word, 1]
                word_role = get_value(roles, hashes[word])
                role = word_role if 0 <= word_role < role else role
                word += 1
            for position in range(start, end):
                if _may_be_special(letters[position], position - start, end - position - 1):
                    role = STARTS
            if is_open and role <= CONTINUES:
                phrases[count - 1, 1], is_bridged = end, False
            elif role == STARTS:
                phrases[count, 0], phrases[count, 1] = start, end
                count, is_open, is_bridged = count + 1, True, False
            else:
                is_open = is_bridged = is_open and role == JOINS and not is_bridged
    return phrases[:count]
