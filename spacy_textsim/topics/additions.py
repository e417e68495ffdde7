"""The topics that a run adds to its model: all of them, unless the model has saved ones."""

from dataclasses import replace

import numpy as np
from spacy.language import Language

from ..core.blas import ONE_BLAS_THREAD
from ..core.errors import TextsimError
from ..vectors.job_encoder import lend_table
from .description import name_topics
from .discovery import Discovery
from .model import TopicModel
from .start import Start
from .topic import OTHER

MIN_SIZE = 3


def add_topics(
    nlp: Language, start: Start, seeds: list[str], count: int | None, source: str
) -> tuple[TopicModel, np.ndarray, np.ndarray, list[str]]:
    """The model with the topics that the texts add to it, each row's topic and fit, and notes."""
    view, content, collection, sample, model = start
    saved = model.topics
    if count and saved:
        raise TextsimError("The model has saved topics, so their number cannot be chosen.")
    if count and count > len(sample.texts):
        usable = f"{len(sample.texts)} distinct usable texts"
        raise TextsimError(f"{source}: Cannot find {count} topics in {usable}.")
    taken = {label.lower() for topic in saved for label in (topic.label, topic.found_label)}
    seeds = [seed for seed in seeds if seed.lower() not in taken]
    min_size = max(MIN_SIZE, round(len(content.texts) ** 0.5 / 10))
    with ONE_BLAS_THREAD:
        found = Discovery(view, model, seeds, count, min_size, collection.seed).run(sample)
    model = replace(model, usual_fit=found.usual_fit)
    topic_of, fits = collection.spread(view, sample, found.topics, found.fits, model.sure_fit)
    numbers = _number_by_size(topic_of, len(saved), len(seeds))
    topic_of, sampled = numbers[topic_of], numbers[found.topics]
    anchors = model.anchors.add(sample.vectors, np.where(sampled < len(saved), OTHER, sampled))
    labels = dict(zip(seeds, numbers[len(saved) :].tolist(), strict=False))
    notes = [f"No rows make a topic of {seed!r}." for seed in seeds if labels[seed] == OTHER]
    seeded = {number: seed for seed, number in labels.items()}
    added = name_topics(
        lend_table(nlp, view.encoder), view, anchors, saved, seeded, content.texts, topic_of
    )
    return replace(model, topics=[*saved, *added], anchors=anchors), topic_of, fits, notes


def _number_by_size(groups: np.ndarray, saved_count: int, seed_count: int) -> np.ndarray:
    """For each group, and last for OTHER, its topic: saved ones stay, then the largest is first."""
    sizes = np.bincount(groups + 1, minlength=1 + saved_count + seed_count)[1 + saved_count :]
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    numbers = np.append(np.arange(saved_count), np.full(len(sizes) + 1, OTHER))
    numbers[saved_count + order] = saved_count + np.arange(len(order))
    return numbers
