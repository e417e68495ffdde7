from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import TextsimError
from ..io.writers import check_page, write_page
from .outcome import Outcome
from .output import LIKELY_COLUMNS, SURE_COLUMNS, list_columns

if TYPE_CHECKING:
    from pandas import DataFrame


class Duplicates(Outcome):
    """What `find_duplicates` finds. Rows count from 0.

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
    """

    def to_frame(self) -> "DataFrame":
        """Make a pandas table with a row for each text.

        RETURNS: `row`, `text` and the columns of `textsim dedupe`, in which rows count from 1.
        RAISES: pandas is not installed.
        """
        try:
            import pandas as pd
        except ImportError as error:
            raise TextsimError("`to_frame` needs pandas: run pip install pandas.") from error
        texts = self.inputs.source.texts
        columns = {"row": range(1, len(texts) + 1), "text": texts, **list_columns(self)}
        # Beside missing cells, pandas would turn row numbers and ids into floats.
        frame = pd.DataFrame(columns, dtype=object).astype({"row": int})
        for pointer, score in SURE_COLUMNS, LIKELY_COLUMNS:
            frame = frame.astype({pointer: "Int64", score: float})
        return frame

    def to_html(self, path: str | Path) -> None:
        """Write the report, in which a person can decide on the likely duplicates.

        path: A file whose name ends in `.html`.
        RAISES: The name has another ending, or its folder does not exist.
        """
        from .page import render_duplicate_page  # Most runs need no templates.

        check_page(Path(path))
        write_page(render_duplicate_page(self), Path(path))
