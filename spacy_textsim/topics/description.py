"""Names for the topics that a run adds, and what the file shows of every topic."""

from collections.abc import Sequence

import numpy as np
from spacy.language import Language

from ..core.texts import number_distinct
from .anchors import Anchors, list_members
from .groups import place_topics
from .names import Namer, Wording, make_labels
from .space import centre, find_mean, find_means
from .topic import Topic
from .view import View

TYPICAL_TEXTS = 5
SENTENCE_LENGTH = 200


def name_topics(
    nlp: Language,
    view: View,
    anchors: Anchors,
    saved: Sequence[Topic],
    seeds: dict[int, str],
    texts: Sequence[str],
    topic_of: np.ndarray,
) -> list[Topic]:
    """The topics that the anchors have beyond the saved ones. `seeds` are some of their labels."""
    first, members = len(saved), dict(list_members(topic_of))
    if not (added := [number for number in members if number >= first]):
        return []
    quick = view.to_quick(anchors.vectors)
    means = find_means(quick, anchors.topics)
    namer = Namer(nlp, view, find_mean(quick))
    wordings = [Wording(texts, rows, len(members)) for rows in members.values()]
    phrases = namer.name(wordings, means[list(members)])[-len(added) :]
    earlier = [label for topic in saved for label in (topic.label, topic.found_label)]
    labels = make_labels(phrases, [*earlier, *seeds.values()], first)
    labels = [seeds.get(number, label) for number, label in enumerate(labels, first)]
    groups = _name_groups(namer, anchors, means, [topic.group for topic in saved], texts, topic_of)
    return [
        Topic(label, own, group=group, is_new=bool(saved), found_label=label)
        for label, own, group in zip(labels, phrases, groups, strict=True)
    ]


def _name_groups(
    namer: Namer,
    anchors: Anchors,
    means: np.ndarray,
    saved_groups: list[str],
    texts: Sequence[str],
    topic_of: np.ndarray,
) -> list[str]:
    """The group of each topic after the saved ones."""
    places = place_topics(find_means(centre(anchors.vectors), anchors.topics), saved_groups)
    numbers, group_of = number_distinct(places)
    parts = [len(saved_groups) + own for _, own in list_members(group_of)]
    wordings = [Wording(texts, np.flatnonzero(np.isin(topic_of, own)), len(parts)) for own in parts]
    phrases = namer.name(wordings, np.array([means[own].mean(axis=0) for own in parts]))
    names = make_labels(phrases, saved_groups, len(set(saved_groups)), "group")
    return [place if isinstance(place, str) else names[numbers[place]] for place in places]


def describe_topics(
    topics: Sequence[Topic],
    texts: Sequence[str],
    topic_of: np.ndarray,
    sampled: Anchors,
    sampled_rows: np.ndarray,
) -> list[Topic]:
    """`sampled` holds the vectors and topics of those rows."""
    described, members = list(topics), dict(list_members(topic_of))
    for number, own in list_members(sampled.topics):
        vectors, count = sampled.vectors[own], len(own)
        # Each one's cosines with the others, summed.
        totals = vectors @ vectors.sum(axis=0) - np.square(vectors).sum(axis=1)
        cohesion = sampled.rescale(totals.mean() / (count - 1)) if count > 1 else 1
        typical = sampled_rows[own[np.argsort(-totals, kind="stable")[:TYPICAL_TEXTS]]].tolist()
        wording = Wording(texts, members[number], len(members))
        described[number] = topics[number]._replace(
            size=len(members[number]),
            typical=typical,
            typical_sentence=_choose_sentence([texts[row] for row in typical]),
            shares=list(map(wording.measure_share, topics[number].keyphrases)),
            cohesion=float(cohesion),
        )
    return described


def _choose_sentence(texts: list[str]) -> str:
    """The most typical text that is short, else the opening of the most typical."""
    text = min(texts, key=lambda text: len(text) > SENTENCE_LENGTH)
    words = " ".join(text[: 5 * SENTENCE_LENGTH].split())
    return words if len(words) <= SENTENCE_LENGTH else f"{words[: SENTENCE_LENGTH - 1]}…"
