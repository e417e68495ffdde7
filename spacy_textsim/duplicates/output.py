"""Duplicates as a file's columns. Rows count from 1 here."""

from typing import Any

import numpy as np

from .differences import describe_pairs
from .groups import KEPT
from .outcome import Outcome
from .reading import split_texts

SURE_COLUMNS = "duplicate_of", "duplicate_score"
LIKELY_COLUMNS = "likely_duplicate_of", "likely_score"


def make_pointers(
    pointers: np.ndarray, scores: np.ndarray, names: tuple[str, str] = SURE_COLUMNS
) -> dict[str, np.ma.MaskedArray]:
    """The cells of rows that point nowhere are masked, and so written as nulls."""
    columns = zip(names, (pointers + 1, scores.astype(float).round(4)), strict=True)
    return {name: np.ma.array(cells, mask=pointers == KEPT) for name, cells in columns}


def list_pairs(pointers: np.ndarray) -> list[list[int]]:
    """Each row that points to another, and that other."""
    rows = np.flatnonzero(pointers != KEPT)
    return np.column_stack([rows, pointers[rows]]).tolist()


def list_columns(found: Outcome) -> dict[str, list[Any]]:
    inputs, columns = found.inputs, {}
    for pointers, scores, names in (
        (found.duplicate_of, found.scores, SURE_COLUMNS),
        (found.likely_of, found.likely_scores, LIKELY_COLUMNS),
    ):
        for name, cells in make_pointers(pointers, scores, names).items():
            columns[name] = cells.tolist()
        if (ids := inputs.target.ids) is not None:
            columns[f"{names[0]}_id"] = [
                None if at == KEPT else ids[at] for at in pointers.tolist()
            ]
    texts = inputs.get_texts(list_pairs(found.likely_of))
    sides = (split_texts(inputs.content.cleaner, side) for side in texts)
    described = iter(describe_pairs(inputs.lang, inputs.table, *sides))
    columns["likely_differences"] = [
        None if kept == KEPT else next(described) for kept in found.likely_of.tolist()
    ]
    return columns
