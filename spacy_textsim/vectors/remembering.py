"""Encoding each text once."""

from collections.abc import Callable, Sequence

import numpy as np

Encode = Callable[[Sequence[str]], np.ndarray]


class Remembering:
    """A function that encodes a text again only if `limit` others came between. Not for threads."""

    def __init__(self, encode: Encode, limit: float = 50_000) -> None:
        self._limit = limit
        self._encode = encode
        self._known: dict[str, np.ndarray] = {}

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        if not texts:
            return self._encode([])
        if len(self._known) > self._limit:
            self._known = {}
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._encode(new), strict=True))
        return np.array([self._known[text] for text in texts])
