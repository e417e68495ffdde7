"""What the student reads: texts as people type them, in batches of near neighbours."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...tables.table import Table
from ..table_encoder import list_known_ids

TOKENS_PER_BATCH = 1280
MAX_TEXTS_PER_BATCH = 256
NEIGHBOURS = 8
TYPO_SHARE = 0.05
UNFINISHED_SHARE = 0.15


class Batch(NamedTuple):
    positions: np.ndarray  # (texts,): where they are in the corpus
    ids: np.ndarray  # (texts, length)


def make_batches(
    texts: Sequence[str], targets: np.ndarray, table: Table, window: int, rng: np.random.Generator
) -> list[Batch]:
    """One shuffled pass. A batch's texts have one length, so that it needs no padding."""
    ids, starts, lengths = list_known_ids(table, [roughen(text, rng) for text in texts])
    lengths = np.minimum(lengths, window)
    batches = []
    for length in np.unique(lengths[lengths > 0]):
        alike = np.flatnonzero(lengths == length)
        groups = list(group_neighbours(targets[alike].astype(np.float32), alike, rng))
        order = np.concatenate([groups[at] for at in rng.permutation(len(groups))])
        size = min(TOKENS_PER_BATCH // length, MAX_TEXTS_PER_BATCH)
        for positions in np.array_split(order, -(-len(order) // size)):
            batches.append(Batch(positions, ids[starts[positions, None] + np.arange(length)]))
    return [batches[at] for at in rng.permutation(len(batches))]


def roughen(text: str, rng: np.random.Generator) -> str:
    """Sometimes a typo, or no closing mark. The target stays that of the clean text."""
    chance = rng.random()
    if chance > 1 - UNFINISHED_SHARE:
        return text.rstrip(".?!")
    if chance > TYPO_SHARE or len(text) < 20:
        return text
    at = rng.integers(len(text) - 1)
    pair = text[at : at + 2]
    slips = [pair[1], pair[::-1], pair[0] + pair]
    return text[:at] + slips[rng.integers(3)] + text[at + 2 :] if pair.isalpha() else text


def group_neighbours(
    vectors: np.ndarray, positions: np.ndarray, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Halve the texts along a direction in which they spread, until few are left."""
    if len(positions) <= NEIGHBOURS:
        yield positions
        return
    first, second = vectors[rng.choice(len(vectors), 2, replace=False)]
    heights = vectors @ (first - second)
    heights = vectors @ ((heights - heights.mean()) @ vectors)
    for half in np.array_split(np.argsort(heights), 2):
        yield from group_neighbours(vectors[half], positions[half], rng)
