import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from ...core.atomic import replacing_file
from ...core.errors import TextsimError
from ...core.progress import track
from ...tables.splitter import Splitter
from ..pretrained.encoder import PretrainedEncoder
from ..pretrained.loading import load_pretrained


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


Item = TypeVar("Item")

CHUNK_SIZE = 8192


def compute_cached(
    compute: Callable[[Sequence[Item]], np.ndarray],
    items: Sequence[Item],
    *,
    name: str,
    folder: Path,
) -> np.ndarray:
    """One float16 row for each item. Each chunk is saved, so an interrupt loses at most one."""
    parts = []
    for start in track(range(0, len(items), CHUNK_SIZE), name):
        chunk = items[start : start + CHUNK_SIZE]
        key = hashlib.sha256(json.dumps([name, list(chunk)]).encode()).hexdigest()[:32]
        path = folder / f"{key}.npy"
        try:
            rows = np.load(path)
        except OSError:
            rows = compute(chunk).astype(np.float16)
            with suppress(OSError, TextsimError):  # a read-only home costs only the next run's time
                folder.mkdir(parents=True, exist_ok=True)
                with replacing_file(path) as draft:
                    np.save(draft, rows)
        parts.append(rows)
    return np.concatenate(parts)
