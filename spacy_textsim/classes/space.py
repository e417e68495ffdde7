"""One vector a text, from the table and a job's encoder together."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from spacy.language import Language

from ..tables.table import Table
from ..tables.weighted import normalize
from ..vectors.content import Content, choose_cleaner, read_content
from ..vectors.job_encoder import EncoderChoice, JobEncoder, choose_encoder
from ..vectors.pipelines import find_table

TABLE_WEIGHT = 0.6  # beside the embedded encoder's 1
# The mean of a few texts is their own subject and not a file's common ground.
TEXTS_FOR_HALF_THE_MEAN = 20


class Space(NamedTuple):
    table: Table | None
    encoder: JobEncoder | None

    @classmethod
    def choose(cls, nlp: Language, encoder: JobEncoder | None, texts: Sequence[str]) -> Self:
        """A named encoder reads alone, since the table may not know its languages."""
        if encoder and encoder.is_named:
            return cls(None, encoder)
        return cls(find_table(nlp), encoder if encoder and texts and encoder.suits(texts) else None)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Rows of length 1, or 0 for a text in which nothing is known."""
        views = [TABLE_WEIGHT * self.table.encode(texts)] if self.table else []
        if self.encoder:
            views.append(self.encoder.skim(texts))
        return normalize(np.hstack(views))


def read_file(
    nlp: Language, texts: Sequence[str], encoder: EncoderChoice, raw: bool, source: str
) -> tuple[Content, Space]:
    """For a job that has no trained classifier, and so learns the wrapping from the texts."""
    chosen = choose_encoder(nlp, encoder)
    content = read_content(nlp, texts, choose_cleaner(nlp, raw, texts), chosen, source=source)
    return content, Space.choose(nlp, chosen, content.texts)


def centre(vectors: np.ndarray) -> np.ndarray:
    """Without what they all share, and again of length 1 or 0."""
    mean = vectors.sum(axis=0) / np.float32(len(vectors) + TEXTS_FOR_HALF_THE_MEAN)
    return normalize(vectors - mean * vectors.any(axis=1, keepdims=True))
