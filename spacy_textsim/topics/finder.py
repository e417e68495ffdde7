"""What a collection of texts is about."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.limits import check_row_count
from ..core.texts import Text, get_strings, list_values
from ..io.dates import read_dates
from ..io.results import get_row_labels
from ..vectors.job_encoder import EncoderChoice
from .additions import add_topics
from .description import describe_topics
from .edits import Edits, apply_edits, read_edits
from .findings import Run
from .result import Topics
from .second import SecondTopics
from .seeds import list_seeds
from .start import read_start
from .topic import Topic as Topic
from .trends import compare, follow, name_trend

MAX_COUNT = 500
SAMPLE_SIZE = 20_000


def find_topics(
    nlp: Language,
    texts: Iterable[Text],
    *,
    count: int | None = None,
    min_fit: float | None = None,
    seed: int = 0,
    encoder: EncoderChoice = None,
    raw: bool = False,
    seeds: str | Iterable[str] | None = None,
    edits: Edits | None = None,
    times: Iterable[Any] | None = None,
    date_order: str | None = None,
    by: Iterable[Any] | None = None,
    source: str = "the texts",
) -> Topics:
    """Group texts by what they are about, and name the groups.

    nlp: A pipeline, which is left unchanged. If it holds saved topics, the texts get those, and
        new topics are added. In another language than English it needs a `sif_vectorizer` or an
        encoder.
    texts: Strings, Docs, Spans, or a column of them.
    count: The number of topics, from 1 to 500. By default, as many as the texts seem to hold.
    min_fit: A text is "other" if its fit is less than this times the usual one, from 0 to 1. By
        default 0.4, or what the saved topics were found with.
    seed: Picks the sample and starts k-means.
    encoder: As `--encoder`, or an object with `encode(texts)`. The embedded encoder reads the
        sample in which the topics are found. Any other reads every text, in place of the table.
    raw: Read the texts as they stand, with their wrapping.
    seeds: Subjects to start from. Each becomes a topic of that name if some texts are about it.
    edits: A file as for `--edits`, or its rows as dicts.
    times: A date for each text, to follow the topics over time.
    date_order: "dmy", "mdy" or "ymd", if dates such as 01/02/2026 leave it open.
    by: A value for each text, such as its product, to compare the topics by.
    source: What messages and the page call the texts.
    RETURNS: A `Topics`.
    RAISES: A setting is out of range, `count` exceeds the distinct usable texts, most texts are in
        an unknown language, a date cannot be read, or an edit names no topic.
    """
    strings, subjects, changes = get_strings(texts), list_seeds(seeds), read_edits(edits)
    check_row_count(len(strings))
    _check_settings(count, min_fit, subjects)
    values, dates = _list_column(by, "by", strings), _list_column(times, "times", strings)
    moments = read_dates(dates, "times", date_order) if dates else None
    start = read_start(nlp, strings, encoder, raw, min_fit, SAMPLE_SIZE, seed, source)
    view, content, collection, sample, saved = start
    unedited, firsts, fits, notes = add_topics(nlp, start, subjects, count, source)
    model = replace(unedited, topics=apply_edits(unedited.topics, changes))
    topic_of, seconds = model.heirs[firsts], firsts
    if model.topics:
        seconds = SecondTopics(view, model).find(view, content.texts, firsts)
    rows = np.unique(collection.text_of, return_index=True)[1][collection.drawn]
    sampled = replace(model.anchors, vectors=sample.vectors, topics=topic_of[rows])
    topics = describe_topics(model.topics, content.texts, topic_of, sampled, rows)
    timeline = None if moments is None else follow(topic_of, len(topics), moments)
    if timeline:
        for rise in timeline.findings:
            topics[rise.topic] = topics[rise.topic]._replace(trend=name_trend(rise))
        if undated := len(strings) - timeline.totals.sum():
            notes.append(f"Rows with no date, or one far from all the others: {undated:,}.")
    comparison = compare(topic_of, len(topics), values) if values else None
    sizes = np.bincount(firsts + 1, minlength=len(topics) + 1)[1:].tolist()
    run = Run(nlp, view, model, content, source, bool(saved.topics), unedited.topics, sizes)
    found = Topics(
        topic_of, topics, fits, seconds, timeline, comparison, content.notes + notes, run
    )
    found.row_labels = get_row_labels(texts)
    return found


def _check_settings(count: int | None, min_fit: float | None, seeds: list[str]) -> None:
    if count is not None and not 1 <= count <= MAX_COUNT:
        raise TextsimError(f"Cannot find {count} topics. Ask for 1 to {MAX_COUNT}.")
    if len(seeds) > (count or MAX_COUNT):
        raise TextsimError(f"There are {len(seeds)} seeds for up to {count or MAX_COUNT} topics.")
    if min_fit is not None and not 0 <= min_fit <= 1:
        raise TextsimError(f"The least fit is {min_fit}. Use a number from 0 to 1.")


def _list_column(column: Iterable[Any] | None, name: str, texts: Sequence[str]) -> list[Any]:
    if column is None:
        return []
    if isinstance(column, str) or len(values := list_values(column)) != len(texts):
        raise TextsimError(f"`{name}` needs a value for each of the {len(texts):,} texts.")
    return values
