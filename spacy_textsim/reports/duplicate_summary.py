"""Duplicates as a line of counts."""

import numpy as np

from ..io.duplicate_rows import Source
from ..search.duplicates import Duplicates
from ..search.grouping import KEPT


def count_outcomes(found: Duplicates) -> dict[str, int]:
    pointers = found.duplicate_of[found.duplicate_of != KEPT]
    return {
        "rows": len(found.duplicate_of),
        "duplicates": len(pointers),
        "groups": len(np.unique(pointers)),
        "kept": len(found.duplicate_of) - len(pointers),
        "empty texts": found.blank_count,
        "texts with no known word": found.unknown_count,
        "pairs that cannot be verified": found.unverified_count,
    }


def summarize(found: Duplicates, against: Source | None) -> str:
    rows, duplicates, groups, kept, blank, unknown, unverified = count_outcomes(found).values()
    where = f"of rows in {against.name}" if against else f"in {_count(groups, 'group')}"
    sentences = [
        f"{_count(rows, 'row')}: {_count(duplicates, 'duplicate')} {where}, {kept:,} kept."
    ]
    if blank:
        sentences.append(f"Kept {_count(blank, 'empty text')}.")
    if unknown:
        sentences.append(
            f"Only exact repeats were sought for {_count(unknown, 'text')} with no known word."
        )
    if unverified:
        sentences.append(f"Kept apart {_count(unverified, 'pair')} that cannot be verified.")
    return " ".join(sentences)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
