"""Duplicates as a file's columns. Rows count from 1 here."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..io.formats import name_of
from ..io.rows import Rows
from .groups import KEPT
from .result import Duplicates


class Source(NamedTuple):
    name: str
    texts: list[str]
    ids: Sequence[Any] | None

    @classmethod
    def from_rows(cls, rows: Rows, columns: list[str] | None, id_column: str | None) -> "Source":
        ids = rows.values(id_column) if id_column else None
        return cls(name_of(rows.path), rows.texts(columns), ids)


class Counts(NamedTuple):
    """What the summary tells, on one machine and on a cluster."""

    rows: int
    duplicates: int
    blank: int
    unknown: int
    unverified: int


def make_pointers(duplicate_of: np.ndarray, scores: np.ndarray) -> dict[str, np.ma.MaskedArray]:
    """The cells of kept rows are masked, and so written as nulls."""
    columns = {"duplicate_of": duplicate_of + 1, "duplicate_score": scores.astype(float).round(4)}
    return {name: np.ma.array(cells, mask=duplicate_of == KEPT) for name, cells in columns.items()}


def list_columns(found: Duplicates, pointed_to: Source) -> dict[str, list[Any]]:
    kept_rows = found.duplicate_of.tolist()
    pointers = make_pointers(found.duplicate_of, found.scores)
    columns = {name: cells.tolist() for name, cells in pointers.items()}
    if (ids := pointed_to.ids) is not None:
        columns["duplicate_of_id"] = [None if row == KEPT else ids[row] for row in kept_rows]
    return columns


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
    rows, duplicates, groups, _, *notes = count_outcomes(found).values()
    where = f"of rows in {against.name}" if against else f"in {_count(groups, 'group')}"
    return describe_counts(Counts(rows, duplicates, *notes), where)


def describe_counts(counts: Counts, where: str) -> str:
    rows, duplicates, blank, unknown, unverified = counts
    found = f"{_count(duplicates, 'duplicate')} {where}"
    sentences = [f"{_count(rows, 'row')}: {found}, {rows - duplicates:,} kept."]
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
