"""How an index's vectors lie: the directions that many share, and the places where they crowd."""

import numpy as np

from ..core.threads import map_in_threads

# As if this many unrelated texts were added: what a few texts share is not yet common.
UNSEEN_TEXTS = 200
# A direction counts half if it holds this many times its even share, and never less than the floor.
HALVING_SHARE, FLOOR = 7, 0.1
NEIGHBOURS = 3
MAX_BLOCK_ROWS = 4096

_SAMPLED_ROWS = 50_000
_COPY_COSINE = 0.999


def fit_damping(vectors: np.ndarray) -> np.ndarray:
    """A matrix that shortens what the vectors have in common, as rarity does for words."""
    sample = vectors[:: len(vectors) // _SAMPLED_ROWS + 1]
    identity = np.eye(vectors.shape[1])
    shares = sample.T @ sample * (len(identity) / (len(sample) + UNSEEN_TEXTS))
    metric = np.linalg.inv(identity + shares / HALVING_SHARE) + FLOOR * identity
    return np.linalg.cholesky(metric).astype(np.float32)


def invert_lengths(vectors: np.ndarray) -> np.ndarray:
    return 1 / np.linalg.norm(vectors, axis=1).clip(1e-6)


def describe_rows(
    vectors: np.ndarray, damping: np.ndarray, groups: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, 1 over its damped length, and its mean cosine with the closest in its group."""
    scales, crowding = np.zeros((2, len(vectors)), np.float32)

    def describe_block(rows: np.ndarray) -> None:
        damped = vectors[rows] @ damping
        scales[rows] = invert_lengths(damped)
        damped *= scales[rows, None]
        cosines = damped @ damped.T
        cosines *= cosines < _COPY_COSINE
        for _ in range(NEIGHBOURS):
            closest = np.arange(len(rows)), cosines.argmax(axis=1)
            crowding[rows] += cosines[closest] / NEIGHBOURS
            cosines[closest] = 0

    blocks = [
        block
        for rows in groups
        if len(rows)
        for block in np.array_split(rows, -(-len(rows) // MAX_BLOCK_ROWS))
    ]
    map_in_threads(describe_block, blocks, "Weighing the texts")
    return scales, crowding
