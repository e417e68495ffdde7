import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import TextsimError
from ..core.storage import pack
from ..core.threads import count_threads, map_in_threads
from .pooling import pool, split_and_pool
from .splitter import Splitter, Words, join_codes, measure_lengths

# Small enough that a batch's code points and words stay in the processor's cache.
MAX_BATCH_CHARACTERS = 1 << 18
# Large enough to be worth a thread. `encode` runs little Python for a batch, so less will do.
MIN_BATCH_CHARACTERS, _MIN_ENCODED_CHARACTERS = 1 << 15, 1 << 13
_SAMPLED_TEXTS = 16


class Lookup(NamedTuple):
    """A batch of words, with the arrays that their ids point into."""

    words: Words
    rows: np.ndarray
    weights: np.ndarray


def cut_batches(lengths: np.ndarray, least: int = MIN_BATCH_CHARACTERS) -> list[slice]:
    """Consecutive slices of like size, as many for each thread. No text is cut."""
    if len(lengths) < 2:
        return [slice(0, None)] * len(lengths)
    ends = (lengths + 1).cumsum()
    if (total := int(ends[-1])) < 2 * least:
        return [slice(0, None)]
    threads = count_threads()
    rounds = total // (threads * MAX_BATCH_CHARACTERS) + 1
    count = min(threads * rounds, total // least)
    starts = sorted(set(ends.searchsorted(np.arange(count) * total // count).tolist()))
    return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], None], strict=False)]


def quantize_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """int8 rows, and the scale of each."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / 127
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class Table:
    """A text's vector is the sum of `weights[id] * rows[id]` over its pieces, at length 1.

    Rows are int8 or float32. The weights hold the SIF weights and the scales of int8 rows.
    """

    def __init__(self, splitter: Splitter, rows: np.ndarray, weights: np.ndarray) -> None:
        self.splitter = splitter
        self.rows = np.require(rows, np.int8 if rows.dtype == np.int8 else np.float32, ["C", "W"])
        self.weights = np.array(weights, np.float32)
        self._check_sizes()
        if splitter.unknown_id is not None:
            self.weights[splitter.unknown_id] = 0

    @property
    def width(self) -> int:
        return self.rows.shape[1]

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.splitter.tokenizer_json.encode())
        digest.update(self.rows.data)
        digest.update(self.weights.data)
        return digest.hexdigest()[:16]

    def look_up(self, texts: Sequence[str], by_word: bool = True) -> Lookup:
        return Lookup(self.splitter.split(texts, by_word), self.rows, self.weights)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Float32 rows of length 1, or 0 for a text with no known word."""
        out = np.empty((len(texts), self.rows.shape[1]), np.float32)
        if len(texts) == 1:
            self._encode_batch(texts, np.array([len(texts[0])]), out)
            return out
        if len(texts) <= _SAMPLED_TEXTS:
            self._encode_part(texts, out)
            return out
        # Fetching a string from memory takes a while, so only its own thread does that.
        sample = texts[:: len(texts) // _SAMPLED_TEXTS]
        lengths = np.full(len(texts), sum(map(len, sample)) // len(sample))
        parts = cut_batches(lengths, _MIN_ENCODED_CHARACTERS)
        map_in_threads(lambda at: self._encode_part(texts[at], out[at]), parts)
        return out

    def compute_cosines(self, texts1: Sequence[str], texts2: Sequence[str]) -> np.ndarray:
        """Of each text with the one at its place in the other list."""
        return np.einsum("ij,ij->i", self.encode(texts1), self.encode(texts2))

    def replace(self, rows: np.ndarray, weights: np.ndarray) -> "Table":
        return Table(self.splitter, rows, weights)

    def quantize(self) -> "Table":
        """The same table with int8 rows, a quarter of the size."""
        rows, scales = quantize_rows(self.rows)
        return self.replace(rows, self.weights * scales)

    def to_bytes(self, **owners_settings: Any) -> bytes:
        arrays = {"rows": self.rows, "weights": self.weights}
        return pack("table", self._get_settings() | owners_settings, arrays)

    def _get_settings(self) -> dict[str, Any]:
        return {"tokenizer": self.splitter.tokenizer_json}

    def _encode_part(self, texts: Sequence[str], out: np.ndarray) -> None:
        lengths = measure_lengths(texts)
        if lengths.sum() <= 2 * MAX_BATCH_CHARACTERS:
            self._encode_batch(texts, lengths, out)
        else:
            batches = cut_batches(lengths)
            map_in_threads(lambda at: self._encode_batch(texts[at], lengths[at], out[at]), batches)

    def _encode_batch(self, texts: Sequence[str], lengths: np.ndarray, out: np.ndarray) -> None:
        characters = self.splitter.characters
        if characters is None:
            out[:] = self._look_up_and_pool(texts)
            return
        tables = characters.entries, self.splitter.pieces, self.splitter.unknown_id
        utf32 = "".join(texts).encode("utf-32-le", "surrogatepass")
        if split_and_pool(utf32, lengths, *tables, self.rows, self.weights, out):
            unsure = np.flatnonzero(np.isnan(out[:, 0])).tolist()
            rest, again = [texts[at] for at in unsure], out[unsure]
            codes, starts, _ = characters.prepare(*join_codes(rest))
            utf32, lengths = codes.tobytes(), np.diff(starts)
            needs_library = split_and_pool(utf32, lengths, *tables, self.rows, self.weights, again)
            out[unsure] = self._look_up_and_pool(rest) if needs_library else again

    def _look_up_and_pool(self, texts: Sequence[str]) -> np.ndarray:
        words, rows, weights = self.look_up(texts, by_word=False)
        out = np.empty((len(texts), self.width), np.float32)
        pool(words.ranges, words.piece_bounds, words.ids, rows, weights, out)
        return out

    def _check_sizes(self) -> None:
        size = self.splitter.tokenizer.get_vocab_size()
        if self.rows.ndim != 2 or not size == len(self.rows) == len(self.weights):
            raise TextsimError(
                f"The table has {size} words, but rows of shape {self.rows.shape} and "
                f"{len(self.weights)} weights. Each word needs one row and one weight."
            )
