import json
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, groupby
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from .characters import CharacterMap, replace_surrogates, to_codes, works_by_character
from .hashes import hash_codes
from .tokenizer import SPACE_MARK
from .wordpiece import MAX_WORD_LENGTH, UNSURE, index_pieces, split_codes


class Words(NamedTuple):
    """The words of a batch of texts, as flat arrays."""

    ranges: np.ndarray  # (texts, 2): each text's first word, and the one after its last
    offsets: np.ndarray  # (words, 2): start and end in the word's own text
    hashes: np.ndarray  # (words,): equal for words with the same normalised form
    piece_bounds: np.ndarray  # (words + 1,): where each word's pieces start in `ids`
    ids: np.ndarray  # (pieces,): rows of the table

    def get_ids(self, text: int) -> np.ndarray:
        start, stop = self.piece_bounds[self.ranges[text]]
        return self.ids[start:stop]

    def list_owners(self) -> np.ndarray:
        """The number of each word's text."""
        order = np.argsort(self.ranges[:, 0], kind="stable")
        return np.repeat(order, np.diff(self.ranges)[order, 0])


def measure_lengths(texts: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def join_codes(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """All the code points, and where each text starts among them."""
    bounds = np.zeros(len(texts) + 1, np.int64)
    measure_lengths(texts).cumsum(out=bounds[1:])
    return to_codes("".join(texts)), bounds


class Splitter:
    """Strings to words, with exactly the ids that `tokenizers` gives.

    The compiled lookup serves BERT-style WordPiece tokenizers. Texts that may hold an added token,
    such as [CLS], and all other kinds of tokenizer, go to the library.
    """

    def __init__(self, tokenizer_json: str) -> None:
        self.tokenizer_json = tokenizer_json
        self.tokenizer = Tokenizer.from_str(tokenizer_json)
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        spec = json.loads(tokenizer_json)
        model = spec["model"]
        self.unknown_id: int | None = model.get("unk_id")
        if model.get("unk_token"):
            self.unknown_id = self.tokenizer.token_to_id(model["unk_token"])
        self.characters: CharacterMap | None = None
        if (
            model["type"] == "WordPiece"
            and model["max_input_chars_per_word"] == MAX_WORD_LENGTH
            and model["continuing_subword_prefix"] == "##"
            and spec["pre_tokenizer"] == {"type": "BertPreTokenizer"}
            and works_by_character(spec["normalizer"])
        ):
            self.characters = CharacterMap(self.tokenizer)
            self.pieces = index_pieces(model["vocab"], "##")

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Splitter, (self.tokenizer_json,)

    def normalize(self, text: str) -> str:
        normalizer, text = self.tokenizer.normalizer, replace_surrogates(text)
        return (normalizer.normalize_str(text) if normalizer else text).strip()

    def list_vocabulary(self) -> list[str]:
        """The pieces in the order of their rows, as a text would spell them."""
        rows = self.tokenizer.get_vocab()
        pieces = sorted(rows, key=rows.__getitem__)
        return [self.normalize(piece).removeprefix(SPACE_MARK) for piece in pieces]

    def spell(self, texts: Sequence[str], words: Words, positions: np.ndarray) -> list[str]:
        """The words at these positions, normalised and in lower case."""
        owners, offsets = words.list_owners()[positions].tolist(), words.offsets[positions].tolist()
        forms = (texts[text][start:end] for text, (start, end) in zip(owners, offsets, strict=True))
        return [
            (form if form.isascii() and form.isalnum() else self.normalize(form)).lower()
            for form in forms
        ]

    def split(self, texts: Sequence[str], by_word: bool = True) -> Words:
        """Without `by_word`, only each text's ids are sure: it may come as one long word."""
        split_with_library = (
            self._find_words_with_library if by_word else self._find_ids_with_library
        )
        if self.characters is None:
            return split_with_library(texts)
        words = self._split_codes(self.characters, *join_codes(texts))
        (unsure,) = (words.ranges[:, 0] == UNSURE).nonzero()
        if not len(unsure):
            return words
        rest = split_with_library([texts[position] for position in unsure.tolist()])
        words.ranges[unsure] = rest.ranges + len(words.hashes)
        return Words(
            words.ranges,
            np.concatenate([words.offsets, rest.offsets]),
            np.concatenate([words.hashes, rest.hashes]),
            np.concatenate([words.piece_bounds, rest.piece_bounds[1:] + len(words.ids)]),
            np.concatenate([words.ids, rest.ids]),
        )

    def _split_codes(self, known: CharacterMap, codes: np.ndarray, bounds: np.ndarray) -> Words:
        prepared, starts, origins = known.prepare(codes, bounds)
        words = Words(*split_codes(prepared, starts, known.entries, self.pieces, self.unknown_id))
        if origins is not None:
            (sure,) = (words.ranges[:, 0] != UNSURE).nonzero()
            owners = np.repeat(sure, np.diff(words.ranges[sure])[:, 0])[:, None]
            last = np.array([0, 1])
            words.offsets[:] = (
                origins[starts[owners] + words.offsets - last] + last - bounds[owners]
            )
        return words

    def _find_ids_with_library(self, texts: Sequence[str]) -> Words:
        encode = partial(self.tokenizer.encode, add_special_tokens=False)
        ids = [encode(replace_surrogates(text)).ids for text in texts]
        return Words(
            np.arange(len(texts))[:, None] + [0, 1],
            np.zeros((len(texts), 2), np.int32),
            np.zeros(len(texts), np.uint64),
            np.cumsum([0, *map(len, ids)], dtype=np.int32),
            np.fromiter(chain.from_iterable(ids), np.int32),
        )

    def _find_words_with_library(self, texts: Sequence[str]) -> Words:
        ranges, offsets, piece_bounds, ids = [], [], [0], []
        hashes: list[np.uint64] = []
        for text in texts:
            encoding = self.tokenizer.encode(replace_surrogates(text), add_special_tokens=False)
            first_word = len(hashes)
            # With `split=False`, or no pre-tokenizer, only these marks tell where words start.
            marks = accumulate(token.startswith(SPACE_MARK) for token in encoding.tokens)
            word_keys = zip(encoding.word_ids, marks, strict=True)
            pieces = zip(word_keys, encoding.offsets, strict=True)
            for _, word in groupby(pieces, key=lambda piece: piece[0]):
                spans = [span for _, span in word]
                end = spans[-1][1]
                form = text[spans[0][0] : end].lstrip()
                offsets.append((end - len(form), end))
                hashes.append(hash_codes(to_codes(self.normalize(form))))
                piece_bounds.append(piece_bounds[-1] + len(spans))
            ids.extend(encoding.ids)
            ranges.append((first_word, len(hashes)))
        return Words(
            np.array(ranges, np.int64).reshape(-1, 2),
            np.array(offsets, np.int32).reshape(-1, 2),
            np.array(hashes, np.uint64),
            np.array(piece_bounds, np.int32),
            np.array(ids, np.int32),
        )
