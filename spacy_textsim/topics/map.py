"""Where some of each topic's texts lie on a plane, and where its name fits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..tables.weighted import normalize
from ..vectors.remembering import Encode
from .finder import Topics
from .space import find_centres

WIDTH, HEIGHT, MARGIN = 960, 680, 30
POINTS, MIN_POINTS_A_TOPIC = 1200, 3
LETTER_WIDTH, LINE_HEIGHT, MAX_NAME_LENGTH = 6.8, 15, 26


class Mark(NamedTuple):
    x: float
    y: float
    topic: int
    text: str


def draw_map(encode: Encode, found: Topics, texts: Sequence[str]) -> tuple[list[Mark], list[Mark]]:
    """The points and the names. One topic alone has no map."""
    if len(found.topics) < 2:
        return [], []
    from sklearn.manifold import TSNE

    rows = _choose_rows(found)
    topics, shown = found.topic_of[rows], [texts[row] for row in rows]
    vectors = encode(shown)
    vectors = normalize(vectors - vectors.mean(axis=0))
    # Pulling texts towards their topic's centre keeps a topic together on the plane.
    vectors += 0.6 * find_centres(vectors, topics)[topics]
    layout = TSNE(perplexity=min(40, len(rows) / 3), max_iter=400, angle=0.8, random_state=0)
    places = layout.fit_transform(vectors).astype(np.float64)
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    places = (MARGIN + places * [WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN]).round(1)
    points = list(map(Mark, *places.T.tolist(), topics.tolist(), shown))
    return points, _place_names(found, places, topics)


def _choose_rows(found: Topics) -> np.ndarray:
    rng, total = np.random.default_rng(0), sum(topic.size for topic in found.topics)
    chosen = []
    for number, topic in enumerate(found.topics):
        count = max(MIN_POINTS_A_TOPIC, POINTS * topic.size // total)
        chosen.append(rng.permutation(np.flatnonzero(found.topic_of == number))[:count])
    return np.concatenate(chosen)


def _place_names(found: Topics, places: np.ndarray, topics: np.ndarray) -> list[Mark]:
    """Larger topics first. A name that would cover another is left out."""
    names: list[Mark] = []
    for number, topic in enumerate(found.topics):
        name = (topic.keyphrases or [topic.label])[0][:MAX_NAME_LENGTH]
        x, y = np.median(places[topics == number], axis=0).tolist()
        reach = _measure_reach(name)
        x, y = min(max(x, reach), WIDTH - reach), y - LINE_HEIGHT / 2
        if not any(
            abs(other.y - y) < LINE_HEIGHT and abs(other.x - x) < reach + _measure_reach(other.text)
            for other in names
        ):
            names.append(Mark(round(x, 1), round(y, 1), number, name))
    return names


def _measure_reach(name: str) -> float:
    """Half the width, with a gap. Ideographs are twice as wide as letters."""
    return LETTER_WIDTH * (1 + sum(1 + (letter >= "\u2e80") for letter in name)) / 2
