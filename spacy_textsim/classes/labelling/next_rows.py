"""The rows that are most worth labelling."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from ...core.errors import TextsimError
from ...core.pages import render_page
from ...core.texts import Text, get_strings, is_missing, list_values
from ...io.cells import is_blank
from ...io.results import Result, get_row_labels
from ...vectors.content import Content
from ...vectors.job_encoder import EncoderChoice
from ..answers import Answers, blank_foreign, find_classifier
from ..space import Space, read_file
from .classification import choose_label_type, find_answers
from .coverage import choose_texts, measure_doubts
from .names import GivenNames

logger = logging.getLogger(__name__)


class NextRows(Result):
    """What `choose_next` finds. Its table holds only the chosen rows.

    rows: The positions of the chosen texts, from 0, the most useful first.
    texts: Those texts.
    """

    def __init__(
        self,
        rows: np.ndarray,
        content: Content,
        guesses: Mapping[str, Sequence[Any]],
        source: str,
    ) -> None:
        self.rows, self.texts = rows, [content.originals[row] for row in rows]
        self.content, self.source = content, source
        self.guesses = {name: [cells[row] for row in rows] for name, cells in guesses.items()}

    def summarize(self) -> str:
        chosen = f"Chose {len(self.rows):,} of {len(self.content.texts):,} rows to label next."
        return " ".join([chosen, *self.content.notes])

    def list_columns(self) -> Mapping[str, Any]:
        return {"row": (self.rows + 1).tolist(), "text": self.texts, **self.guesses}

    def render_page(self) -> str:
        return render_page("classes/labelling/next_rows.html", found=self)


def choose_next(
    nlp: Language,
    texts: Iterable[Text],
    count: int,
    *,
    labels: Iterable[Any] | None = None,
    classes: GivenNames | None = None,
    top: int = 1,
    explain: bool = False,
    encoder: EncoderChoice = None,
    raw: bool = False,
    source: str = "The texts",
) -> NextRows:
    """Choose the texts whose labels would teach a classifier most.

    nlp: A pipeline with the classifier so far. Without one, and without `classes`, the choice
        covers what the texts are about.
    texts: Strings, Docs or Spans.
    count: How many to choose. Blank texts and repeats are passed over, so there may be fewer.
    labels: For each text its label so far, or a missing value. Unless every text has one, the
        labelled texts are passed over.
    classes, top, explain, encoder, raw, source: As for `classify`.
    RETURNS: A `NextRows`.
    RAISES: `count` is below 1, `labels` has another length than `texts`, or as for `classify`.
    """
    if count < 1:
        raise TextsimError(f"The number of rows to choose must be at least 1, not {count}.")
    strings = get_strings(texts)
    labelled = [] if labels is None else _find_labelled(list_values(labels), strings)
    reading: dict[str, Any] = {"encoder": encoder, "raw": raw, "source": source}
    answers: Answers | None = None
    if classes is not None or find_classifier(nlp) or explain or top > 1:
        answers = find_answers(nlp, strings, classes, explain=explain, abstention=0, **reading)
        content, space = answers.content, Space.choose(nlp, answers.encoder, answers.content.texts)
        doubts = measure_doubts(answers.probabilities, answers.is_multilabel)
    else:
        (content, space), doubts = read_file(nlp, strings, **reading), np.ones(len(strings))
    said = blank_foreign(content)
    known = dict.fromkeys(said[row] for row in labelled)
    firsts = {text: row for row, text in reversed(list(enumerate(said)))}
    rows = np.array(
        [row for text, row in firsts.items() if text.strip() and text not in known], int
    )
    # A trained classifier's doubts already allow for the texts that it learned from.
    is_trained = answers and classes is None
    candidates, passed = [said[row] for row in rows], [] if is_trained else list(known)
    rows = rows[choose_texts(space, candidates, doubts[rows], passed, count)]
    found = NextRows(rows, content, answers.list_columns(top) if answers else {}, source)
    index = get_row_labels(texts)
    found.row_labels = rows if index is None else index[rows]
    found.column_types = {"predicted_label": choose_label_type(answers.classes if answers else ())}
    return found


def _find_labelled(cells: Sequence[Any], texts: Sequence[str]) -> list[int]:
    if len(cells) != len(texts):
        raise TextsimError(f"There are {len(texts):,} texts but {len(cells):,} labels.")
    rows = [row for row, cell in enumerate(cells) if not (is_missing(cell) or is_blank(cell))]
    filled = {row for row, text in enumerate(texts) if text.strip()}
    if not filled or filled.difference(rows):
        return rows
    logger.warning("Every row has a label already, so the choice is among all of them.")
    return []
