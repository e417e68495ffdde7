from collections.abc import Callable, Sequence

import numpy as np
from spacy.attrs import IS_PUNCT, IS_SPACE, IS_STOP, LOWER
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc

STEM_LENGTH = 5


def read_attributes(docs: Sequence[Doc], attributes: list[int | str]) -> np.ndarray:
    """Uint64 (tokens, attributes), for two attributes or more."""
    empty = np.zeros((0, len(attributes)), np.uint64)
    return np.concatenate([empty, *(doc.to_array(attributes) for doc in docs if len(doc))])


def hash_word_parts(
    docs: Sequence[Doc], words: np.ndarray, cut: Callable[[str], str]
) -> np.ndarray:
    """The hash of a part of each word. Each distinct word is cut once."""
    listed = words.tolist()
    parts = {word: hash_string(cut(docs[0].vocab.strings[word])) for word in set(listed)}
    return np.fromiter(map(parts.__getitem__, listed), np.uint64, len(listed))


class TokenBatch:
    """The tokens of some Docs, end to end, as arrays."""

    def __init__(self, docs: Sequence[Doc]) -> None:
        self.lengths = np.fromiter(map(len, docs), np.int64, len(docs))
        self.starts = self.lengths.cumsum() - self.lengths
        self.texts = np.arange(len(docs)).repeat(self.lengths)
        values = read_attributes(docs, [LOWER, IS_PUNCT, IS_SPACE, IS_STOP])
        self.words = values[:, 0].copy()
        self.stems = hash_word_parts(docs, self.words, lambda word: word[:STEM_LENGTH])
        self.is_punct, self.is_space, self.is_stop = values[:, 1:].T.astype(bool)

    def __len__(self) -> int:
        return len(self.words)
