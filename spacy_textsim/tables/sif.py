"""Smooth inverse frequency (Arora, Liang and Ma, 2017), folded into a table's rows.

A text's vector is (I - U U^T) mean(a / (a + p(w)) v(w)). Both steps are linear, so they are
applied to the table once, and encoding stays a sum of rows.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from ..core.errors import TextsimError
from .splitter import Words, measure_lengths
from .table import Table, cut_batches

TEXTS_PER_COMPONENT = 10


def count_pieces(words: Words, row_count: int) -> csr_array:
    """How often each row occurs in each text, as a (texts, rows) matrix."""
    starts, stops = words.piece_bounds[words.ranges].T
    bounds = np.concatenate([[0], np.cumsum(stops - starts)])
    positions = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], stops - starts)
    ones = np.ones(len(positions), np.float32)
    return csr_array((ones, words.ids[positions], bounds), shape=(len(starts), row_count))


def apply_sif_weights(table: Table, shares: Mapping[str, float], smoothing: float) -> Table:
    pieces = count_pieces(table.splitter.split(list(shares)), len(table.weights))
    probabilities = pieces.T @ np.fromiter(shares.values(), np.float64)
    weights = smoothing / (smoothing + probabilities)
    # Word lists leave punctuation out, which must not make it pass for a rare word.
    for piece, row in table.splitter.tokenizer.get_vocab().items():
        if piece not in shares and not any(map(str.isalnum, piece)):
            weights[row] = 0
    return table.replace(table.rows, table.weights * weights)


def sample_texts(counts: Mapping[str, float]) -> list[str]:
    """Seeded bags of words at the given frequencies, to stand in for a corpus."""
    words, shares = list(counts), np.fromiter(counts.values(), np.float64)
    bags = np.random.default_rng(0).choice(len(words), (10_000, 10), p=shares / shares.sum())
    return [" ".join(words[position] for position in bag) for bag in bags]


def remove_common_components(table: Table, texts: Sequence[str], count: int) -> Table:
    """Project out the first right singular vectors of the texts' weighted means."""
    if count >= table.width:
        raise TextsimError(
            f"`common_components` is {count}, but must be below the table's `width`, {table.width}."
        )
    moments = np.zeros((table.width, table.width))
    usable_texts = 0
    for batch in cut_batches(measure_lengths(texts)):
        words, rows, weights = table.look_up(texts[batch])
        pieces = count_pieces(words, len(rows))
        known = pieces @ (weights != 0)
        used = np.unique(pieces.indices)
        sums = pieces[:, used] @ (rows[used] * weights[used, None].astype(np.float64))
        means = sums / np.maximum(known, 1)[:, None]
        moments += means.T @ means
        usable_texts += int(np.count_nonzero(known))
    if usable_texts < count * TEXTS_PER_COMPONENT:
        raise TextsimError(
            f"Removing {count} common component(s) needs at least {count * TEXTS_PER_COMPONENT} "
            f"texts with known words, and there are {usable_texts}. Give more texts, or set "
            "`common_components` to 0."
        )
    components = np.linalg.eigh(moments).eigenvectors[:, -count:].astype(np.float32)
    return table.replace(table.rows - table.rows @ components @ components.T, table.weights)
