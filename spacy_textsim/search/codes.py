"""The codes that a query may name, however it spaces them."""

import re
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from .terms import Spelt, hash_words

MIN_LENGTH = 4
# A spaced code has at most this many parts on each side of one of its numbers.
MAX_REACH = 3
# How far a row that has the code moves towards a score of 1, if that is long and rare.
FULL_PULL = 0.8

_PART = re.compile(r"[^\W\d_]+|\d+")
_DIGIT = re.compile("[0-9]")
_AMOUNT = re.compile(r"\d{1,3}\D+")  # such as "25yrs"


def list_codes(queries: Sequence[str]) -> Spelt | None:
    """Each run of words that has a digit, joined. Few are codes, but few are in the index."""
    found = [
        (code, position)
        for position, query in enumerate(queries)
        if _DIGIT.search(query)
        for code in _join_runs(query)
        if len(code) >= MIN_LENGTH and not _AMOUNT.fullmatch(code)
    ]
    if not found:
        return None
    codes, owners = zip(*found, strict=True)
    # A bare number may be a year or an amount.
    lengths = np.array([len(code) - code.isdigit() for code in codes], np.float32)
    pulls = FULL_PULL * (lengths - 2) / (lengths + 1)
    return Spelt(hash_words(codes, has_digit=True), np.array(owners), pulls)


def _join_runs(query: str) -> set[str]:
    parts = _PART.findall(query)
    joined, bounds = "".join(parts), [0, *accumulate(map(len, parts))]
    unspaced = ("".join(_PART.findall(chunk)) for chunk in query.split() if _DIGIT.search(chunk))
    return {*unspaced} | {
        joined[start:stop]
        for at, part in enumerate(parts)
        if part.isdigit()
        for start in bounds[max(at - MAX_REACH, 0) : at + 1]
        for stop in bounds[at + 1 : at + MAX_REACH + 2]
    }
