"""How texts become the vectors that topics are found in and saved with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..tables.table import Table
from ..tables.terms import hide_markup
from ..tables.weighted import normalize
from ..vectors.job_encoder import JobEncoder

ENCODER_WEIGHT = 1.5
GRID = 2048

_NUMBER = re.compile(r"\b\d+\b|\d{4,}")
_LETTER = re.compile(r"[^\W\d_]")


def strip_details(text: str) -> str:
    """Links and numbers say nothing of a subject. A text with no other letter is ""."""
    bare = _NUMBER.sub(" ", hide_markup(text))
    return bare if _LETTER.search(bare) else ""


def snap(vectors: np.ndarray) -> np.ndarray:
    """At length 1 on a grid that float16 holds. Products are then exact in any size of batch."""
    return np.rint(normalize(vectors) * GRID) / GRID


@dataclass(frozen=True)
class View:
    """The table's vector beside the embedded encoder's, the table's alone, or a named encoder's."""

    table: Table
    encoder: JobEncoder | None

    @property
    def is_named(self) -> bool:
        return bool(self.encoder and self.encoder.is_named)

    @property
    def is_joined(self) -> bool:
        return bool(self.encoder and not self.encoder.is_named)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Rows of length 1, or 0 for a text with no known word."""
        vectors = self.encode_quickly(texts)
        if self.encoder and self.is_joined:
            vectors = np.hstack([vectors, ENCODER_WEIGHT * self.encoder.skim(texts)])
        return snap(vectors)

    def encode_quickly(self, texts: Sequence[str]) -> np.ndarray:
        """Without the embedded encoder, which reads only the sample."""
        return (self.encoder if self.encoder and self.is_named else self.table).encode(texts)

    def to_quick(self, vectors: np.ndarray) -> np.ndarray:
        """What `encode_quickly` gives for the texts that `encode` gave these for."""
        return normalize(vectors[:, : self.table.width]) if self.is_joined else vectors
