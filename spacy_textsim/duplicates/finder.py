"""Exact repeats, then candidates by meaning and spelling, then a verdict on each."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.limits import check_row_count, check_threshold
from ..core.texts import Text, get_strings, is_missing, list_values
from ..io.results import get_row_labels
from ..pairs.likely.spelling import Frequencies
from ..pairs.pipelines import get_threshold, make_likeness
from ..search.index import Index
from ..vectors.job_encoder import EncoderChoice
from .candidates import LIKELY_NEIGHBOURS
from .decisions import Decisions, GivenDecisions
from .groups import KEPT
from .reading import learn_cleaner, read_texts
from .repeats import find_repeats, follow_firsts, number_groups
from .result import Duplicates
from .sources import Inputs, Source
from .survivors import check_keep, put_first, rank_rows
from .tiers import find_tiers
from .verifier import Verifier


def find_duplicates(
    nlp: Language,
    texts: Iterable[Text],
    *,
    threshold: float | None = None,
    against: Iterable[Text] | Index | None = None,
    within: Iterable[Hashable] | None = None,
    against_within: Iterable[Hashable] | None = None,
    verify: bool = True,
    decisions: GivenDecisions = (),
    keep: str = "first",
    keep_max: Iterable[Any] | None = None,
    encoder: EncoderChoice = None,
    raw: bool = False,
    ids: Iterable[Any] | None = None,
    labels: Iterable[Any] | None = None,
    against_ids: Iterable[Any] | None = None,
    against_labels: Iterable[Any] | None = None,
) -> Duplicates:
    """Point each text to one that surely says the same, or else to one that is likely to.

    nlp: A pipeline with a `sif_vectorizer`, and a scorer that verifies the pairs. An English one
        borrows what it lacks.
    texts: Strings, Docs or Spans, in a list, an array or a column. A missing one is blank.
    threshold: The least probability of the same meaning for a sure duplicate; without `verify`, the
        least cosine. By default the scorer's own, or 0.92.
    against: Other texts, or an `Index`. Each text is then looked for among these only.
    within: A value for each text. Only texts with equal values are merged.
    against_within: Such a value for each text of `against`.
    verify: False skips the scorer and the check, and so merges look-alikes.
    decisions: Triples of two texts and whether they are the same, or the path of a decisions file.
        Each is obeyed, and the likely model learns from them. A fourth item names the one of the
        two texts that is to be kept.
    keep: Which text of a group is kept: "first", "last" or "longest".
    keep_max: A number or date for each text. The text with the greatest is kept.
    encoder: A sentence-transformers name or folder, an object with `encode`, or "none". By default
        the pipeline's, else the embedded one.
    raw: True reads the texts as they stand, with their markup, quotes and signatures.
    ids, against_ids: A name for each text, by which the table and the report also point to it.
    labels, against_labels: A label for each text. The report lists the matches that disagree.
    RETURNS: A `Duplicates`.
    RAISES: The threshold is out of range, a column has the wrong length, there are too many texts,
        decisions contradict each other, or there is no scorer for the language.
    """
    threshold = get_threshold(nlp, verify) if threshold is None else threshold
    check_threshold(threshold)
    given = get_strings(texts)
    check_keep(keep, keep_max, against)
    if isinstance(against, Index) and against.encoder and against.encoder.is_named:
        encoder = encoder or against.encoder
    decided = Decisions(decisions, given)
    references, places, reference_count = _choose_references(against, given, decided)
    check_row_count(len(references) + len(given), "Use `textsim dedupe --workers` or a cluster.")
    source = _make_source("the texts", given, ids, labels)
    other = Source.from_index(against) if isinstance(against, Index) else None
    if against is not None and other is None:
        other = _make_source("the other texts", references, against_ids, against_labels, "against_")
    cleaner = learn_cleaner(nlp, raw, given, references)
    own, content = read_texts(nlp, given, cleaner, encoder)
    order = put_first(rank_rows(own.texts, keep, keep_max), given, decided.chosen)
    groups = _read_groups(within, len(given), against_within, reference_count)
    groups = groups[np.concatenate([places, reference_count + order])]
    strings, first_own = references + [given[row] for row in order.tolist()], len(references)
    reading = read_texts(nlp, references, cleaner, encoder)[0].join(own.take(order))
    # A decision names a text with its wrapping, so such a text repeats only its exact copies.
    named = {text for decision in decided.all for text in decision[:2]}
    names = [text if text in named else "" for text in strings] if named else []
    firsts, distinct, is_blank = find_repeats(reading.texts, groups, reading.asides, names)

    listed = [strings[row] for row in distinct.tolist()]
    absent, reading = sorted(named.difference(listed)), reading.take(distinct)
    frequencies = Frequencies.count(reading.texts)
    likeness = make_likeness(nlp, encoder, frequencies, reading.texts + cleaner.clean(absent))
    verifier = Verifier(nlp, reading, verify, threshold, likeness)
    distinct_references = None if against is None else int(np.sum(distinct < first_own))
    tiers = find_tiers(verifier, groups[distinct], distinct_references, decided, listed + absent)

    # From here on, rows get the numbers that the caller knows. KEPT finds itself at the end.
    numbers, back = np.concatenate([places, order, [KEPT]]), first_own + np.argsort(order)
    pointable = np.arange(len(strings)) if against is None else first_own

    def spread(pointers: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        fates, scores = np.full(len(strings), KEPT), np.zeros(len(strings), np.float32)
        fates[distinct], scores[distinct] = np.append(distinct, KEPT)[pointers], values
        return fates, scores

    fates, scores = spread(tiers.duplicate_of, tiers.scores)
    duplicate_of, scores = follow_firsts(firsts, fates[firsts], scores[firsts], pointable)
    likely_of, likely_scores = (part[firsts] for part in spread(*tiers.likely[:2]))
    likely_of[duplicate_of != KEPT], likely_scores[duplicate_of != KEPT] = KEPT, 0
    is_apart = (tiers.duplicate_of[tiers.verdicts.pairs] == KEPT).all(axis=1)
    is_unknown = np.isin(firsts, distinct[verifier.wording.known_counts == 0])
    return Duplicates(
        duplicate_of=numbers[duplicate_of[back]],
        scores=scores[back],
        likely_of=numbers[likely_of[back]],
        likely_scores=likely_scores[back],
        rejected=numbers[distinct[tiers.verdicts.pairs[is_apart]]],
        rejected_scores=tiers.verdicts.scores[is_apart],
        questions=numbers[distinct[tiers.likely.questions]],
        question_scores=tiers.likely.question_scores,
        blank_count=int(is_blank[first_own:].sum()),
        unknown_count=int(is_unknown[first_own:].sum()),
        threshold=threshold,
        likely_threshold=tiers.likely.threshold,
        decisions=decided.given,
        precision=tiers.precision,
        inputs=Inputs(source, other, str(nlp.lang), verifier.table, verify, content),
        row_labels=get_row_labels(texts),
    )


def _choose_references(
    against: Iterable[Text] | Index | None, texts: list[str], decisions: Decisions
) -> tuple[list[str], np.ndarray, int]:
    """The texts to look among, their positions in `against`, and its length.

    Of an index, only what its own search finds is read again, and what is named exactly.
    """
    if not isinstance(against, Index):
        references = get_strings(() if against is None else against)
        return references, np.arange(len(references)), len(references)
    found = {hit.id for hits in against.search(texts, 2 * LIKELY_NEIGHBOURS) for hit in hits}
    named = {*texts, *(text for decision in decisions.all for text in decision[:2])}
    stored = against.texts
    rows = enumerate(zip(against.ids, stored, strict=True))
    places = [row for row, (id, text) in rows if id in found or text in named]
    return [stored[row] for row in places], np.array(places, int), len(stored)


def _read_groups(
    within: Iterable[Hashable] | None,
    count: int,
    against_within: Iterable[Hashable] | None,
    reference_count: int,
) -> np.ndarray:
    if within is None and against_within is None:
        return np.zeros(reference_count + count, np.int64)
    values = _list_column("against_within", against_within, reference_count)
    return number_groups(values + _list_column("within", within, count))


def _make_source(
    name: str,
    texts: list[str],
    ids: Iterable[Any] | None,
    labels: Iterable[Any] | None,
    prefix: str = "",
) -> Source:
    columns = (
        None if given is None else _list_column(prefix + column, given, len(texts))
        for column, given in (("ids", ids), ("labels", labels))
    )
    return Source(name, texts, *columns)


def _list_column(name: str, given: Iterable[Any] | None, size: int) -> list[Any]:
    listed = [] if given is None or isinstance(given, str) else list_values(given)
    if len(listed) != size:
        raise TextsimError(f"`{name}` needs a value for each of {size} texts, not {len(listed)}.")
    return [None if is_missing(value) else value for value in listed]
