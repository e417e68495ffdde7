from collections.abc import Mapping
from typing import Any

import numpy as np

from ..io.results import Result
from .groups import KEPT
from .outcome import Outcome
from .output import LIKELY_COLUMNS, SURE_COLUMNS, list_columns
from .summary import summarize


class Duplicates(Outcome, Result):
    """What `find_duplicates` finds. Rows count from 0.

    `to_frame` has `row`, `text` and the columns of `textsim dedupe`, in which rows count from 1.
    `to_html` writes the report, in which a person can decide on the likely duplicates.

    With `against`, the rows that are pointed to are positions in `against`.

    duplicate_of: For each text, the kept row that it surely repeats, or -1.
    scores: For each text, its score against that row, or 0. An accepted pair scores 1.
    likely_of: For each text that is no sure duplicate, the kept row that it is likely to repeat, or
        -1. That row is itself neither a sure nor a likely duplicate.
    likely_scores: For each text, the likely model's probability for that pair, or 0.
    rejected: An array of pairs: a text that is no sure duplicate, and a neighbour that it was tried
        against.
    rejected_scores: The score of each such pair, or NaN if it cannot be verified.
    questions: An array of pairs like those, whose decisions would teach most, the first first.
    question_scores: The likely model's probability for each.
    blank_count: The number of empty texts.
    unknown_count: The number of texts with no word that the table knows.
    threshold: The threshold of a sure duplicate.
    likely_threshold: The threshold of a likely one.
    decisions: The decisions that were given.
    precision: Of the decided pairs that were likely duplicates before the decisions: how many were
        accepted, and how many there were.
    inputs: What `to_frame` and `to_html` need of the input.
    row_labels: The index of the texts, if they were a pandas column.
    """

    # Beside missing cells, pandas would turn row numbers and ids into floats.
    column_types = {"likely_differences": object, "text": object} | {
        name: kind
        for pointer, score in (SURE_COLUMNS, LIKELY_COLUMNS)
        for name, kind in ((pointer, "Int64"), (score, float), (f"{pointer}_id", object))
    }

    def list_kept(self, drop_likely: bool = False) -> np.ndarray:
        """List the rows that `--drop` keeps.

        drop_likely: Leave out the likely duplicates too, as `--drop-likely` does.
        RETURNS: Their positions, in order. Each group keeps one row.
        """
        is_dropped = (self.duplicate_of != KEPT) | (drop_likely & (self.likely_of != KEPT))
        return np.flatnonzero(~is_dropped)

    def summarize(self) -> str:
        return " ".join(summarize(self, drop_likely=False))

    def list_columns(self) -> Mapping[str, Any]:
        texts = self.inputs.source.texts
        return {"row": range(1, len(texts) + 1), "text": texts, **list_columns(self)}

    def render_page(self) -> str:
        from .page import render_duplicate_page  # Most runs need no templates.

        return render_duplicate_page(self)
