"""The codes that a query may name, however it spaces them."""

import re
from collections.abc import Sequence

import numpy as np

from .terms import Spelt, hash_words

MIN_LENGTH, MAX_LENGTH = 4, 40
MAX_PARTS = 8
# How far a row that has the code moves towards a score of 1, if that is long and rare.
FULL_PULL = 0.8

_PART = re.compile(r"[^\W\d_]+|\d+")
_DIGIT = re.compile("[0-9]")


def list_codes(queries: Sequence[str]) -> Spelt | None:
    """Each run of words that has a digit, joined. Few are codes, but few are in the index."""
    found = [
        (code, position)
        for position, query in enumerate(queries)
        if _DIGIT.search(query)
        for code in _join_runs(_PART.findall(query))
    ]
    if not found:
        return None
    codes, owners = zip(*found, strict=True)
    # A bare number may be a year or an amount.
    lengths = np.array([len(code) - code.isdigit() for code in codes], np.float32)
    pulls = FULL_PULL * (lengths - 2) / (lengths + 1)
    return Spelt(hash_words(codes, has_digit=True), np.array(owners), pulls)


def _join_runs(parts: list[str]) -> set[str]:
    runs = set()
    for start in range(len(parts)):
        run, has_digit = "", False
        for part in parts[start : start + MAX_PARTS]:
            run, has_digit = run + part, has_digit or part.isdigit()
            if has_digit and MIN_LENGTH <= len(run) <= MAX_LENGTH:
                runs.add(run)
    return runs
