"""Where some of the texts lie on a plane, and where their topics' names fit."""

from typing import NamedTuple

import numpy as np

from ..tables.weighted import normalize
from .anchors import list_members
from .findings import Findings
from .space import centre
from .view import strip_details

WIDTH, HEIGHT, MARGIN = 1100, 640, 24
POINTS, MIN_POINTS_A_TOPIC = 1500, 3
LETTER_WIDTH, LINE_HEIGHT, MAX_NAME_LENGTH, MAX_NAMES = 7, 17, 26, 45


class Point(NamedTuple):
    x: float
    y: float
    row: int


class Name(NamedTuple):
    x: float
    y: float
    topic: int
    text: str


def draw_map(found: Findings) -> tuple[list[Point], list[Name]]:
    """The layout knows nothing of the topics. One topic alone has no map."""
    if sum(topic.size > 0 for topic in found.topics) < 2:
        return [], []
    from sklearn.manifold import TSNE

    rows = _choose_rows(found)
    vectors = found.run.view.encode([strip_details(found.run.content.texts[row]) for row in rows])
    layout = TSNE(perplexity=min(25, len(rows) / 4), max_iter=400, angle=0.8, random_state=0)
    places = layout.fit_transform(normalize(centre(vectors))).astype(np.float64)
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    places = (MARGIN + places * [WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN]).round(1)
    points = list(map(Point, *places.T.tolist(), rows.tolist()))
    return points, _place_names(found, places, found.topic_of[rows])


def _choose_rows(found: Findings) -> np.ndarray:
    """Each topic in proportion, and likewise the rows that were read and fit none."""
    (read,) = ((found.topic_of >= 0) | (found.fits > 0)).nonzero()
    rng, chosen = np.random.default_rng(0), []
    for _, own in list_members(found.topic_of[read] + 1):
        count = max(MIN_POINTS_A_TOPIC, POINTS * len(own) // len(read))
        chosen.append(rng.permutation(read[own])[:count])
    return np.sort(np.concatenate(chosen))


def _place_names(found: Findings, places: np.ndarray, topics: np.ndarray) -> list[Name]:
    """Each where its topic is densest. A name that would cover a larger topic's is left out."""
    names: list[Name] = []
    for number, rows in sorted(list_members(topics), key=lambda pair: -len(pair[1])):
        own, name = places[rows], found.topics[number].label.split(", ")[0][:MAX_NAME_LENGTH]
        x, y = own[np.median(np.square(own[:, None] - own).sum(axis=2), axis=1).argmin()].tolist()
        reach = _measure_reach(name)
        x, y = min(max(x, reach), WIDTH - reach), y - LINE_HEIGHT / 2
        if not any(
            abs(other.y - y) < LINE_HEIGHT and abs(other.x - x) < reach + _measure_reach(other.text)
            for other in names
        ):
            names.append(Name(round(x, 1), round(y, 1), number, name))
    return names[:MAX_NAMES]


def _measure_reach(name: str) -> float:
    """Half the width, with a gap. Ideographs are twice as wide as letters."""
    return LETTER_WIDTH * (2 + sum(1 + (letter >= "\u2e80") for letter in name)) / 2
