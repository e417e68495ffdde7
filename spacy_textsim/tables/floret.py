from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.vectors import Vectors

from .splitter import Splitter
from .table import Lookup, Table


class FloretTable(Table):
    """A table whose rows are hashed character n-grams, so that every word has a vector.

    The splitter's vocabulary serves only the weights: a word outside it is rare and weighs 1.
    """

    def __init__(
        self, splitter: Splitter, rows: np.ndarray, weights: np.ndarray, hashing: dict[str, Any]
    ) -> None:
        super().__init__(splitter, rows, weights)
        self.weights[splitter.unknown_id] = 1
        self.hashing = hashing

    def look_up(self, texts: Sequence[str], by_word: bool = True) -> Lookup:
        words = self.splitter.split(texts)
        forms = {}
        for text, (first, stop) in zip(texts, words.ranges, strict=True):
            for word in range(first, stop):
                forms[words.hashes[word]] = text[slice(*words.offsets[word])]
        hashes, examples, ids = np.unique(words.hashes, return_index=True, return_inverse=True)
        # New vectors for each batch, because they keep every string that they are asked for.
        vectors = Vectors(data=self.rows, mode="floret", **self.hashing)
        keys = [vectors.strings.add(self.splitter.normalize(forms.get(key, ""))) for key in hashes]
        rows = np.asarray(vectors.get_batch(keys), np.float32) if keys else self.rows
        weights = self.weights[words.ids[examples]]
        return Lookup(words._replace(ids=ids.astype(np.int32)), rows, weights)

    def replace(self, rows: np.ndarray, weights: np.ndarray) -> "FloretTable":
        return FloretTable(self.splitter, rows, weights, self.hashing)

    def _get_settings(self) -> dict[str, Any]:
        return {**super()._get_settings(), "floret": self.hashing}

    def _encode_batch(self, texts: Sequence[str], lengths: np.ndarray, out: np.ndarray) -> None:
        out[:] = self._look_up_and_pool(texts)

    def _check_sizes(self) -> None:
        """Any number of hashed rows serves any vocabulary."""
