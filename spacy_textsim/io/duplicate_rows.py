"""Duplicates as a file's columns. Rows count from 1 here."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..search.duplicates import Duplicates
from ..search.grouping import KEPT
from .formats import name_of
from .rows import Rows


class Source(NamedTuple):
    name: str
    texts: list[str]
    ids: Sequence[Any] | None

    @classmethod
    def from_rows(cls, rows: Rows, columns: list[str] | None, id_column: str | None) -> "Source":
        ids = rows.values(id_column) if id_column else None
        return cls(name_of(rows.path), rows.texts(columns), ids)


def list_columns(found: Duplicates, pointed_to: Source) -> dict[str, list[Any]]:
    kept_rows = found.duplicate_of.tolist()
    columns: dict[str, list[Any]] = {
        "duplicate_of": [None if row == KEPT else row + 1 for row in kept_rows],
        "duplicate_score": [
            None if row == KEPT else round(score, 4)
            for row, score in zip(kept_rows, found.scores.tolist(), strict=True)
        ],
    }
    if (ids := pointed_to.ids) is not None:
        columns["duplicate_of_id"] = [None if row == KEPT else ids[row] for row in kept_rows]
    return columns
