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
    """A matrix to put inside a dot product, so that what most vectors share counts for less."""
    sample = vectors[:: len(vectors) // _SAMPLED_ROWS + 1]
    identity = np.eye(vectors.shape[1])
    shares = sample.T @ sample * (len(identity) / (len(sample) + UNSEEN_TEXTS))
    return (np.linalg.inv(identity + shares / HALVING_SHARE) + FLOOR * identity).astype(np.float32)


def damp(vectors: np.ndarray, damping: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The damped cosine of two vectors is `damped[one] @ vectors[other] * scales[other]`."""
    damped = vectors @ damping
    scales = (np.vecdot(damped, vectors) + 1e-12) ** -0.5
    return damped * scales[:, None], scales


def describe_rows(
    vectors: np.ndarray, damping: np.ndarray, groups: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, its scale, and its mean cosine with the closest in its group."""
    scales, crowding = np.zeros((2, len(vectors)), np.float32)

    def describe_block(rows: np.ndarray) -> None:
        block = vectors[rows]
        damped, scales[rows] = damp(block, damping)
        cosines = damped @ (block * scales[rows, None]).T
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
