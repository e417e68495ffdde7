"""A long text's second topic: that of a sentence which is clearly about something else."""

import re
from collections.abc import Sequence

import numpy as np

from ..core.progress import track
from .model import TopicModel
from .space import find_mean, find_means
from .topic import OTHER
from .view import View, snap, strip_details

MIN_CHARACTERS, MAX_CHARACTERS, MIN_SENTENCE = 60, 2000, 15
BATCH_SIZE = 1000
# The sentence's cosine with the second centre, as a part of that of the topic's own texts.
MIN_PART, MIN_COSINE = 0.75, 0.45
# By this much it exceeds the cosine with the first.
MIN_MARGIN = 0.3
# Two topics whose centres are nearer than this are one subject.
MAX_LIKENESS = 0.4

_SENTENCE_END = re.compile(r"[.!?;]+\s|[\n。！？]")


class SecondTopics:
    def __init__(self, view: View, model: TopicModel) -> None:
        self.heirs = model.heirs
        quick, topics = view.to_quick(model.anchors.vectors), model.anchors.topics
        self.mean = find_mean(quick)
        centred = quick - self.mean
        self.centres = snap(find_means(centred, topics))
        own_cosines = (snap(centred) * self.centres[topics]).sum(axis=1, keepdims=True)
        self.least = np.maximum(MIN_PART * find_means(own_cosines, topics).ravel(), MIN_COSINE)

    def find(self, view: View, texts: Sequence[str], firsts: np.ndarray) -> np.ndarray:
        """`firsts` are the topics before the edits, and the result is after them."""
        seconds = np.full(len(texts), OTHER)
        rows = [row for row, text in enumerate(texts) if len(text) >= MIN_CHARACTERS]
        for start in track(range(0, len(rows), BATCH_SIZE), "Reading sentences"):
            parts = [
                (row, sentence)
                for row in rows[start : start + BATCH_SIZE]
                if self.heirs[firsts[row]] != OTHER
                for sentence in _split(texts[row])
            ]
            if parts:
                owners, sentences = zip(*parts, strict=True)
                topics, margins = self._judge(view.encode_quickly(sentences), firsts[list(owners)])
                for at in np.argsort(margins, kind="stable")[np.count_nonzero(margins == 0) :]:
                    seconds[owners[at]] = topics[at]
        return seconds

    def _judge(self, vectors: np.ndarray, firsts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each sentence's topic, and its margin over the first, or 0 if that is not enough."""
        cosines = snap(vectors - self.mean) @ self.centres.T * vectors.any(axis=1, keepdims=True)
        nearest, best = cosines.argmax(axis=1), cosines.max(axis=1)
        margins = best - cosines[np.arange(len(firsts)), firsts]
        likeness = (self.centres[nearest] * self.centres[firsts]).sum(axis=1)
        is_clear = (best >= self.least[nearest]) & (margins >= MIN_MARGIN)
        topics = self.heirs[nearest]
        is_another = (likeness < MAX_LIKENESS) & (topics != OTHER) & (topics != self.heirs[firsts])
        return topics, margins * (is_clear & is_another)


def _split(text: str) -> list[str]:
    parts = [
        part for part in _SENTENCE_END.split(text[:MAX_CHARACTERS]) if len(part) >= MIN_SENTENCE
    ]
    return list(map(strip_details, parts)) if len(parts) > 1 else []
