"""The audit: how far each label is to be doubted, by held-out predictions."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from ...core.errors import TextsimError
from ...core.splits import assign_folds
from ...core.texts import Text, get_strings, number_distinct
from ...io.results import get_row_labels
from ...tables.near_copies import group_near_duplicates
from ...text.words import keep_wording
from ...vectors.job_encoder import EncoderChoice
from ..answers import blank_foreign
from ..labels import read_columns
from ..space import Space, centre, read_file
from ..validation import FOLDS
from . import opinions
from .result import Audit, Checked
from .weighing import Weighed, weigh

MAX_ROWS, MAX_ROWS_TIMES_CLASSES = 250_000, 30_000_000
# The judges' usual weights, which a file of a few hundred rows overrules.
CENTRES, VECTORS, NEIGHBOURS, WORDING = 6, 2, 4, 2


def audit(
    nlp: Language,
    texts: Iterable[Text],
    labels: Iterable[Any],
    *,
    encoder: EncoderChoice = None,
    raw: bool = False,
    source: str = "The texts",
) -> Audit:
    """Find the labels that are likely to be wrong.

    nlp: A pipeline whose table and encoder read the texts, or `spacy.blank("en")`. It needs no
        classifier.
    texts: Strings, Docs or Spans.
    labels: A label, a list of labels or a missing value for each text.
    encoder: A sentence-transformers name or folder, an object with `encode`, or "none". By default
        the pipeline's, else the embedded one.
    raw: Read the texts as they stand, without cleaning.
    source: What messages and the page call the texts.
    RETURNS: An `Audit`.
    RAISES: The labels do not match the texts in number or cannot be learned as classes, there are
        too few or too many texts, or most are in a language that the model does not know.
    """
    strings = get_strings(texts)
    try:
        data, _ = read_columns(strings, labels, None)
        _check_size(len(strings), len(data.labels))
    except TextsimError as error:
        raise TextsimError(f"{source}: {error}") from error
    content, space = read_file(nlp, strings, encoder, raw, source)
    said = blank_foreign(content)
    rows = np.flatnonzero([bool(text.strip()) for text in said])
    targets = np.zeros((len(strings), len(data.labels)), bool)
    targets[data.rows] = data.targets
    targets, is_labelled, said = (
        targets[rows],
        np.isin(rows, data.rows),
        [said[row] for row in rows],
    )
    copies = _group_copies(said, str(nlp.lang))
    # Where the texts are a few templates, only exact repeats can be kept together.
    are_templates = len(set(copies[is_labelled])) < 2 * len(data.labels)
    groups = number_distinct(said)[1] if are_templates else copies
    if len(set(groups[is_labelled])) <= len(data.labels):
        raise TextsimError(
            f"{source}: there are too few different texts for {len(data.labels):,} classes. An "
            "audit tests each label against the other texts of its class."
        )
    folds = assign_folds(groups, FOLDS, labels=np.where(is_labelled, targets.argmax(axis=1), -1))
    weighed = _predict_held_out(space, said, targets, is_labelled, folds, data.is_multilabel)
    checked = Checked(rows, targets, is_labelled, copies, weighed.probabilities, weighed.doubts)
    return Audit(checked, data, content, source, get_row_labels(texts))


def _check_size(rows: int, classes: int) -> None:
    if rows > MAX_ROWS or rows * classes > MAX_ROWS_TIMES_CLASSES:
        raise TextsimError(
            f"There are {rows:,} rows in {classes:,} classes. An audit takes up to {MAX_ROWS:,} "
            f"rows and {MAX_ROWS_TIMES_CLASSES:,} rows times classes. Split the file at random."
        )


def _group_copies(texts: Sequence[str], lang: str) -> np.ndarray:
    """Texts without words, such as numbers or emoji, are copies only if they are the same."""
    groups = group_near_duplicates(texts, lang).tolist()
    pairs = zip(groups, texts, strict=True)
    return number_distinct(group if keep_wording(text).strip() else text for group, text in pairs)[
        1
    ]


def _predict_held_out(
    space: Space,
    texts: Sequence[str],
    targets: np.ndarray,
    is_labelled: np.ndarray,
    folds: np.ndarray,
    is_multilabel: bool,
) -> Weighed:
    """A quick round finds the plainly wrong labels, and a thorough one learns without them."""
    vectors = centre(space.encode(texts))

    def run(judges: dict[opinions.Judge, float], is_trusted: np.ndarray) -> Weighed:
        scores = opinions.hold_out(list(judges), folds, is_trusted)
        return weigh(scores, list(judges.values()), targets, is_labelled, is_multilabel)

    judges: dict[opinions.Judge, float] = {
        opinions.judge_by_centres(vectors, targets): CENTRES,
        opinions.judge_by_vectors(vectors, targets): VECTORS,
    }
    is_trusted = is_labelled & ~run(judges, is_labelled).is_noise
    judges[opinions.judge_by_neighbours(vectors, targets)] = NEIGHBOURS
    if space.table:
        judges[opinions.judge_by_wording(space.table, texts, targets)] = WORDING
    # Every fold needs texts to learn from.
    return run(judges, is_trusted if len(set(folds[is_trusted])) > 1 else is_labelled)
