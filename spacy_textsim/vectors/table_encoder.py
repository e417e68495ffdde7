"""The small encoder that reads a table's rows in their context."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..tables.saved import table_from_bytes
from ..tables.table import Table
from ..tables.weighted import normalize
from .sessions import map_equal_lengths, open_session


def list_known_ids(table: Table, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows of all the texts' known pieces, and each text's start and length among them."""
    words = table.splitter.split(texts, by_word=False)
    known = words.ids != table.splitter.unknown_id
    starts, ends = np.append(0, known.cumsum())[words.piece_bounds[words.ranges]].T
    return words.ids[known], starts, ends - starts


@dataclass(repr=False, eq=False)
class TableEncoder:
    """An ONNX network that reads, for each piece of a text, the table's row and one of its own."""

    table: Table
    rows: np.ndarray
    scales: np.ndarray
    graph: bytes
    window: int
    table_scale: float

    @cached_property
    def width(self) -> int:
        return self._run(np.zeros((1, 1), int)).shape[1]

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.table.fingerprint.encode() + self.graph)
        digest.update(self.rows.data)
        return digest.hexdigest()[:16]

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Float32 rows of length 1, or 0 for a text with no known word."""
        ids, starts, lengths = list_known_ids(self.table, texts)
        vectors = np.zeros((len(texts), self.width), np.float32)
        if not len(ids):
            return vectors
        # A text longer than the window is cut into equal parts, whose vectors are added.
        counts = -(-lengths // self.window)
        owners, firsts = np.repeat(np.arange(len(texts)), counts), counts.cumsum() - counts
        numbers = np.arange(len(owners)) - firsts[owners]
        begins, ends = np.array([numbers, numbers + 1]) * lengths[owners] // counts[owners]
        starts, sizes = starts[owners] + begins, ends - begins

        def run(batch: np.ndarray) -> np.ndarray:
            return self._run(ids[starts[batch, None] + np.arange(sizes[batch[0]])])

        parts = map_equal_lengths(run, sizes)
        if len(parts) > np.count_nonzero(counts):
            parts = np.add.reduceat(parts, firsts[counts > 0])
        vectors[counts > 0] = normalize(parts)
        return vectors

    def get_state(self, with_table: bool = True) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        graph = np.frombuffer(self.graph, np.uint8)
        arrays = {"rows": self.rows, "scales": self.scales, "graph": graph}
        if with_table:
            arrays["table"] = np.frombuffer(self.table.to_bytes(), np.uint8)
        return {"window": self.window, "table_scale": self.table_scale}, arrays

    @classmethod
    def from_state(
        cls, settings: dict[str, Any], arrays: dict[str, np.ndarray], table: Table | None = None
    ) -> Self:
        table = table or table_from_bytes(arrays["table"].tobytes())
        rest = settings["window"], settings["table_scale"]
        return cls(table, arrays["rows"], arrays["scales"], arrays["graph"].tobytes(), *rest)

    def _run(self, ids: np.ndarray) -> np.ndarray:
        inputs = {
            "rows": self.rows[ids] * self.scales[ids, None],
            "table_rows": self.table.rows[ids] * (self.table.weights[ids, None] * self.table_scale),
        }
        return self._session.run(None, inputs)[0]

    @cached_property
    def _session(self) -> Any:
        return open_session(self.graph)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_session"}
