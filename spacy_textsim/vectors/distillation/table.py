"""Makes a table whose sums of rows follow a transformer's vectors of whole sentences."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from ...core.errors import TextsimError
from ...core.progress import track
from ...tables.sif import count_pieces
from ...tables.table import Table
from ...tables.tokenizer import CONTINUATION
from ...tables.weighted import normalize
from ...tables.word_vectors import make_splitter
from .losses import match_similarities, match_vectors
from .row_learner import Rates, RowLearner
from .row_repairs import separate_numbers, smooth_inflected
from .vocabulary import choose_pieces, estimate_word_shares

MIN_TEXTS = 100
BATCH_SIZE = 512
MAX_REGRESSION_TEXTS = 120_000

_RIDGE = 1e-4
_SMOOTHING = 1e-3


class SentenceEncoder(Protocol):
    def encode(self, texts: Sequence[str]) -> np.ndarray: ...

    def knows(self, words: Sequence[str]) -> list[bool]: ...


def distill_table(
    texts: Sequence[str],
    teachers: Sequence[SentenceEncoder],
    *,
    lang: str,
    width: int,
    vocabulary_size: int,
) -> Table:
    """The teachers' joined vectors place the rows. The first one's similarities refine them."""
    if len(texts) < MIN_TEXTS:
        raise TextsimError(
            f"Distilling needs at least {MIN_TEXTS} texts, and works well from 100,000. "
            f"There are {len(texts)}."
        )
    shares = estimate_word_shares(texts, lang)
    pieces = choose_pieces(shares, vocabulary_size, teachers[0].knows)
    spellings = ["", *(piece.removeprefix(CONTINUATION) or piece for piece in pieces)]
    piece_vectors = np.hstack([teacher.encode(spellings) for teacher in teachers])
    if width > piece_vectors.shape[1]:
        raise TextsimError(f"The width {width} exceeds the teachers' {piece_vectors.shape[1]}.")

    # Each word is a text too, which holds in place those that the corpus lacks.
    word_rows = [row for row, piece in enumerate(pieces, 1) if piece in shares]
    splitter = make_splitter(pieces, lang)
    words = splitter.split([*texts, *(spellings[row] for row in word_rows)])
    counts = count_pieces(words, len(spellings))
    counts.data[counts.indices == splitter.unknown_id] = 0
    text_vectors = [teacher.encode(texts) for teacher in teachers]
    vectors = np.vstack([np.hstack(text_vectors), piece_vectors[word_rows]])

    rng = np.random.default_rng(0)
    sample = rng.permutation(len(vectors))[:MAX_REGRESSION_TEXTS]
    targets = _reduce(vectors, sample, width)
    first_width = text_vectors[0].shape[1]
    guide = _reduce(vectors[:, :first_width], sample, first_width)
    learner = RowLearner(_regress(counts[sample], piece_vectors, targets[sample]))
    passes = [
        ("Weighing words", match_vectors, targets, Rates(0, 0.15, 0)),
        ("Placing rows", match_vectors, targets, Rates(0.2, 0.1, 0)),
        ("Matching similarities", match_similarities, guide, Rates(0.15, 0.1, 0.02)),
        ("Matching similarities again", match_similarities, guide, Rates(0.15, 0.1, 0.02)),
    ]
    for name, loss, goals, rates in passes:
        _run_pass(learner, counts, goals, loss, rates, rng.permutation(len(goals)), name)
    rows = smooth_inflected(learner.fold(), ["", *pieces], shares, lang)
    rows = separate_numbers(rows, splitter.tokenizer.get_vocab(), lang)
    return Table(splitter, rows, np.ones(len(rows))).quantize()


def _reduce(vectors: np.ndarray, sample: np.ndarray, width: int) -> np.ndarray:
    """Centred, on the first principal axes, at length 1."""
    sampled = vectors[sample].astype(np.float32)
    mean = sampled.mean(axis=0)
    sampled -= mean
    axes = np.linalg.eigh(sampled.T @ sampled).eigenvectors[:, : -width - 1 : -1].copy()
    blocks = np.array_split(vectors, len(vectors) // 20_000 + 1)
    return np.concatenate([normalize((block - mean) @ axes).astype(np.float16) for block in blocks])


def _regress(counts: csr_array, piece_vectors: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Rows that are one linear map of the teachers' vectors for the pieces, by least squares."""
    weights = np.sqrt(_SMOOTHING / (_SMOOTHING + counts.sum(axis=0) / counts.sum()))
    centred = piece_vectors - piece_vectors.mean(axis=0, dtype=np.float32)
    inputs = np.column_stack([centred, np.full(len(centred), 0.5)]) * weights[:, None]
    inputs = inputs.astype(np.float32)
    sums = normalize(counts @ inputs)
    moments = sums.T @ sums
    moments += _RIDGE * moments.diagonal().mean() * np.eye(len(moments), dtype=np.float32)
    return inputs @ np.linalg.solve(moments, sums.T @ targets)


def _run_pass(
    learner: RowLearner,
    counts: csr_array,
    goals: np.ndarray,
    loss: Callable[..., np.ndarray],
    rates: Rates,
    order: np.ndarray,
    name: str,
) -> None:
    learner.restart()
    for batch in track(np.array_split(order, len(order) // BATCH_SIZE + 1), name):
        learner.step(counts[batch], partial(loss, targets=goals[batch].astype(np.float32)), rates)
