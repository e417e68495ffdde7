"""What a collection of texts is about."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from ..components.extracting import make_ranker
from ..components.texts import Text, get_strings
from ..errors import TextsimError
from ..features.phrases.terms import hide_markup
from ..progress import track
from .communities import Communities, find_centres, find_communities
from .limits import check_row_count
from .topic_names import OTHER_LABEL, find_topic_phrases, make_labels
from .topic_space import TopicSpace

OTHER = -1
MAX_COUNT = 500
SAMPLE_SIZE = 20_000
BATCH_SIZE = 8192
# A text whose cosine with its topic's centre is lower is a misfit.
MIN_FIT = 0.3
NAMING_TEXTS, TYPICAL_TEXTS = 200, 5

_SERIAL_NUMBER = re.compile(r"\d{4,}")
_LETTER = re.compile(r"[^\W\d_]")


class Topic(NamedTuple):
    label: str
    keyphrases: list[str]
    size: int
    typical: list[int]  # positions of distinct texts, the nearest to the centre first


class Topics(NamedTuple):
    topic_of: np.ndarray  # for each text, its place in `topics`, or -1 for "other"
    topics: list[Topic]  # the largest first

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
) -> Topics:
    """Group the texts into `count` named topics, or as many as they seem to hold."""
    strings = get_strings(texts)
    check_row_count(len(strings))
    if count is not None and not 1 <= count <= MAX_COUNT:
        raise TextsimError(f"Cannot find {count} topics. Ask for 1 to {MAX_COUNT}.")
    if not -1 <= min_fit < 1:
        raise TextsimError(f"The least fit is a cosine, from -1 to below 1, and not {min_fit}.")
    table, rng = make_ranker(nlp).table, np.random.default_rng(seed)
    distinct, text_of = _list_distinct(strings)
    sample = rng.permutation(np.flatnonzero(list(map(bool, distinct))))[:SAMPLE_SIZE]
    sample = sample[table.encode([distinct[row] for row in sample]).any(axis=1)]
    if count is not None and count > len(sample):
        raise TextsimError(f"Cannot find {count} topics in {len(sample)} distinct usable texts.")
    if not len(sample):
        return Topics(np.full(len(strings), OTHER), [])
    sample_texts = [distinct[row] for row in sample]
    space = TopicSpace(table, sample_texts)
    vectors = space.encode(sample_texts)
    found = find_communities(vectors, count, seed)
    groups, fits, centres = _assign(space, distinct, sample, vectors, found)
    groups[fits < min_fit] = OTHER
    min_size = 1 if count else max(2, round(len(strings) ** 0.5 / 5))
    order = _order_groups(groups[text_of], min_size)
    numbers = np.full(len(centres) + 1, OTHER)
    numbers[order] = np.arange(len(order))
    members = [np.flatnonzero(groups == group) for group in order]
    naming = [[distinct[row] for row in rng.permutation(own)[:NAMING_TEXTS]] for own in members]
    phrases = find_topic_phrases(nlp, space, naming, centres[order])
    topic_of, first_rows = numbers[groups][text_of], np.unique(text_of, return_index=True)[1]
    sizes = np.bincount(topic_of + 1)[1:].tolist()
    typical = [first_rows[own[np.argsort(-fits[own])[:TYPICAL_TEXTS]]].tolist() for own in members]
    return Topics(topic_of, list(map(Topic, make_labels(phrases), phrases, sizes, typical)))


def _list_distinct(texts: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Texts that differ only in links or serial numbers are one. Those with no letter are ""."""
    places: dict[str, int] = {}
    bare = (_SERIAL_NUMBER.sub("#", hide_markup(text)) for text in texts)
    forms = (text if _LETTER.search(text) else "" for text in bare)
    text_of = np.fromiter((places.setdefault(form, len(places)) for form in forms), np.int64)
    return list(places), text_of


def _assign(
    space: TopicSpace, texts: list[str], sample: np.ndarray, vectors: np.ndarray, found: Communities
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each text's group and its cosine with the group's centre, and the centres."""
    centres = np.zeros((found.cell_groups.max() + 1, vectors.shape[1]), np.float32)
    centres[: found.groups.max() + 1] = find_centres(vectors, found.groups)
    groups, fits = np.empty(len(texts), np.int64), np.empty(len(texts), np.float32)
    groups[sample], fits[sample] = found.groups, (vectors * centres[found.groups]).sum(axis=1)
    rest = np.setdiff1d(np.arange(len(texts)), sample)
    for start in track(range(0, len(rest), BATCH_SIZE), "Assigning topics"):
        rows = rest[start : start + BATCH_SIZE]
        batch = space.encode([texts[row] for row in rows.tolist()])
        nearest = found.cell_groups[(batch @ found.cell_centres.T).argmax(axis=1)]
        groups[rows] = np.where(batch.any(axis=1), nearest, OTHER)
        fits[rows] = (batch * centres[nearest]).sum(axis=1)
    return groups, fits, centres


def _order_groups(groups: np.ndarray, min_size: int) -> np.ndarray:
    """The groups that are large enough, the largest first."""
    sizes = np.bincount(groups + 1)[1:]
    order = np.argsort(-sizes, kind="stable")
    return order[sizes[order] >= min_size]
