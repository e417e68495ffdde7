"""What a collection of texts is about."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.limits import check_row_count
from ..core.texts import Text, get_strings, number_distinct
from ..tables.terms import hide_markup
from ..vectors.job_encoder import EncoderChoice, choose_encoder, lend_table
from ..vectors.pipelines import find_table
from ..vectors.remembering import Remembering
from .communities import find_communities
from .links import link_texts
from .members import OTHER, assign_members, set_misfits_apart
from .names import OTHER_LABEL, find_topic_phrases, make_labels
from .space import TopicSpace, join_views

MAX_COUNT = 500
SAMPLE_SIZE = 20_000
MIN_SIZE = 3
# A text is a misfit if its fit is less than this times the mean.
MIN_FIT = 0.5
# The texts that names are drawn from are shared equally among the topics.
NAMING_TEXTS = 30_000
TYPICAL_TEXTS = 5

_NUMBER = re.compile(r"\b\d+\b|\d{4,}")
_LETTER = re.compile(r"[^\W\d_]")


class Topic(NamedTuple):
    """One group of texts.

    label: Its name, which no other topic has.
    keyphrases: The phrases that mark it, best first.
    size: The number of its texts.
    typical: The positions of up to five distinct texts, the nearest to its centre first.
    """

    label: str
    keyphrases: list[str]
    size: int
    typical: list[int]


class Topics(NamedTuple):
    """What `find_topics` finds.

    topic_of: For each text, its topic's position in `topics`, or -1 for "other".
    topics: A list of `Topic`, the largest first.
    """

    topic_of: np.ndarray
    topics: list[Topic]

    @property
    def labels(self) -> list[str]:
        """Each text's topic label."""
        labels = [topic.label for topic in self.topics] + [OTHER_LABEL]
        return [labels[topic] for topic in self.topic_of.tolist()]


def find_topics(
    nlp: Language,
    texts: Iterable[Text],
    *,
    count: int | None = None,
    min_fit: float = MIN_FIT,
    seed: int = 0,
    encoder: EncoderChoice = None,
) -> Topics:
    """Group texts by what they are about, and name the groups.

    nlp: A pipeline. In another language than English it needs a `sif_vectorizer` or an encoder.
    texts: Strings, Docs or Spans.
    count: The number of topics, from 1 to 500. By default, as many as the texts seem to hold.
    min_fit: A text is "other" if it fits its topic less than this times the mean, from 0 to 1.
    seed: Picks the sample and starts k-means.
    encoder: As `--encoder`, or an object with `encode(texts)`. The embedded encoder reads the
        sample in which the topics are found. Any other reads every text, in place of the table.
    RETURNS: A `Topics`.
    RAISES: A setting is out of range, or `count` exceeds the distinct usable texts.
    """
    strings = get_strings(texts)
    check_row_count(len(strings))
    if count is not None and not 1 <= count <= MAX_COUNT:
        raise TextsimError(f"Cannot find {count} topics. Ask for 1 to {MAX_COUNT}.")
    if not 0 <= min_fit <= 1:
        raise TextsimError(f"The least fit is {min_fit}. Use a number from 0 to 1.")
    chosen = choose_encoder(nlp, encoder)
    encode = Remembering(chosen.encode) if chosen and chosen.is_named else None
    nlp = lend_table(nlp, chosen)
    table, rng = find_table(nlp), np.random.default_rng(seed)
    distinct, text_of = _list_distinct(strings)
    sample = rng.permutation(np.flatnonzero(list(map(bool, distinct))))[:SAMPLE_SIZE]
    sample = sample[(encode or table.encode)([distinct[row] for row in sample]).any(axis=1)]
    if count is not None and count > len(sample):
        raise TextsimError(f"Cannot find {count} topics in {len(sample)} distinct usable texts.")
    if not len(sample):
        return Topics(np.full(len(strings), OTHER), [])
    sample_texts = [distinct[row] for row in sample]
    space = TopicSpace(table, sample_texts, encode)
    seen = vectors = space.encode(sample_texts)
    if chosen and not encode and chosen.suits(sample_texts):
        seen = join_views(vectors, chosen.skim(sample_texts))
    found = find_communities(seen, link_texts(seen, space.wording, seed), count, seed)
    members = assign_members(space, distinct, sample, vectors, found)
    # A chosen count is kept to: no group is added, and none is dropped for being small.
    min_size = max(MIN_SIZE, round(len(strings) ** 0.5 / 10))
    set_misfits_apart(
        members, np.bincount(text_of), min_fit, len(strings) + 1 if count else min_size
    )
    order = _order_groups(members.groups[text_of], 1 if count else min_size)
    numbers = np.full(members.groups.max() + 2, OTHER)
    numbers[order] = np.arange(len(order))
    topic_of = numbers[members.groups][text_of]
    _, first_rows = np.unique(text_of, return_index=True)
    naming, typical = [], []
    for group in order:
        own = np.flatnonzero(members.groups == group)
        drawn = rng.permutation(own)[: 1 + NAMING_TEXTS // len(order)]
        naming.append([strings[row] for row in first_rows[drawn]])
        typical.append(
            first_rows[own[np.argsort(-members.typicality[own])[:TYPICAL_TEXTS]]].tolist()
        )
    phrases, sizes = find_topic_phrases(nlp, space, naming), np.bincount(topic_of + 1)[1:].tolist()
    return Topics(topic_of, list(map(Topic, make_labels(phrases), phrases, sizes, typical)))


def _list_distinct(texts: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Texts that differ only in links or numbers are one. Those with no letter are ""."""
    bare = (_NUMBER.sub(" ", hide_markup(text)) for text in texts)
    forms = (text if _LETTER.search(text) else "" for text in bare)
    places, text_of = number_distinct(forms)
    return list(places), text_of


def _order_groups(groups: np.ndarray, min_size: int) -> np.ndarray:
    """The groups that are large enough, the largest first."""
    sizes = np.bincount(groups + 1)[1:]
    order = np.argsort(-sizes, kind="stable")
    return order[sizes[order] >= min_size]
