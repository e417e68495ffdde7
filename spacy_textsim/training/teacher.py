from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ..tables.splitter import Splitter
from ..vectors.pretrained.encoder import PretrainedEncoder
from ..vectors.pretrained.loading import load_pretrained
from .cache import compute_cached


class Teacher:
    """A sentence-transformers model, run as int8, whose vectors are cached on disk."""

    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        self.cache = cache

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors, float16."""
        return compute_cached(
            lambda chunk: self._quantized.encode(chunk),
            texts,
            name=self.name,
            folder=self.cache / self._model.fingerprint,
        )

    def knows(self, words: Sequence[str]) -> list[bool]:
        splitter = Splitter(self._model.tokenizer_json)
        spellings = [word.lower() for word in words] if self._model.lower_case else words
        split = splitter.split(spellings, by_word=False)
        pieces = map(split.get_ids, range(len(words)))
        return [len(ids) > 0 and splitter.unknown_id not in ids for ids in pieces]

    @cached_property
    def _model(self) -> PretrainedEncoder:
        return load_pretrained(self.name)

    @cached_property
    def _quantized(self) -> PretrainedEncoder:
        return replace(self._model, graph=self._model.graph.quantize())
