"""What a tokenizer does to each code point, learned by asking it, so that a kernel can copy it."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ..core.compiled import kernel

# An entry is `kind << KIND_SHIFT | normalised code point`.
# RESERVED may start an added token. What CONTEXTUAL becomes depends on its neighbours, or is long.
UNSEEN, RESERVED, CONTEXTUAL, DROPPED, SPACE, ALONE, LETTER = range(7)
KIND_SHIFT = 24
CODE_MASK = (1 << KIND_SHIFT) - 1

# Chinese characters, as code points and for a regular expression's brackets.
HAN_CODES = range(0x3400, 0xA000)
HAN = f"{chr(HAN_CODES[0])}-{chr(HAN_CODES[-1])}"

_SURROGATE = re.compile("[\ud800-\udfff]")
_JAMO = re.compile("[\u1100-\u11ff]")
_EMOJI_SELECTOR = "\ufe0f"
# Added to a code point, it says that the normaliser has seen it already.
_NORMALIZED = sys.maxunicode + 1
_CACHED_RUNS = 1 << 14


def to_codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def tabulate_lower_case(size: int) -> np.ndarray:
    """The first `size` code points in lower case."""
    return np.array([ord(chr(code).lower()[0]) for code in range(size)], np.uint32)


def replace_surrogates(text: str) -> str:
    """Half an emoji, as JSON allows, is not valid input to `tokenizers`."""
    return _SURROGATE.sub("\ufffd", text)


def works_by_character(normalizer: Mapping[str, Any] | None) -> bool:
    """Whether a serialised normaliser looks at no context, combining marks apart."""
    if normalizer is None:
        return False
    if normalizer["type"] == "Sequence":
        return all(map(works_by_character, normalizer["normalizers"]))
    if normalizer["type"] == "Replace":
        return len(normalizer["pattern"].get("String", "")) == 1
    return normalizer["type"] in {"BertNormalizer", "NFC", "NFD", "Lowercase", "StripAccents"}


class CharacterMap:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.entries = np.zeros(2 * _NORMALIZED, np.uint32)
        self._respell = lru_cache(_CACHED_RUNS)(self._normalize_run)
        self._normalize = tokenizer.normalizer.normalize_str
        self._pre_tokenize = tokenizer.pre_tokenizer.pre_tokenize_str
        added = [token.content for token in tokenizer.get_added_tokens_decoder().values()]
        self._added_starts = {form[:1] for text in added for form in (text, self._normalize(text))}
        self._added_starts.discard("")
        self._learn(range(128))

    def prepare(
        self, codes: np.ndarray, bounds: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """Learn the new code points, and normalise the runs that depend on their context.

        Gives the new codes and bounds, and if they differ, where in `codes` each new one came from.
        """
        positions = _find_unsure(codes, self.entries)
        if len(positions):
            self._learn(set(codes[positions[self.entries[codes[positions]] == UNSEEN]].tolist()))
            positions = positions[self.entries[codes[positions]] >> KIND_SHIFT == CONTEXTUAL]
        if not len(positions):
            return codes, bounds, None
        starts, ends = self._find_runs(codes, bounds, positions)
        data, spans = codes.tobytes(), zip((4 * starts).tolist(), (4 * ends).tolist(), strict=True)
        respelt = [self._respell(data[start:end]) for start, end in spans]
        new_codes, steps = np.frombuffer(b"".join(respelt), np.uint32).reshape(-1, 2).T
        sizes = np.fromiter(map(len, respelt), np.int64) // 8
        counts = np.ones(len(codes), np.int64)
        counts[positions], counts[starts] = 0, sizes
        origins = np.repeat(np.arange(len(codes)), counts)
        prepared, is_start = codes[origins], np.zeros(len(codes), bool)
        is_start[starts] = True
        is_new = is_start[origins]
        prepared[is_new] = new_codes
        origins[is_new] += steps
        prepared.flags.writeable = False  # As `codes` are, so that one compiled kernel serves both.
        return prepared, origins.searchsorted(bounds), origins

    def _find_runs(
        self, codes: np.ndarray, bounds: np.ndarray, positions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Adjacent positions of one text, with the letter before them, to which a mark belongs."""
        opens_text = bounds[bounds.searchsorted(positions)] == positions
        is_first = opens_text | (np.diff(positions, prepend=-2) > 1)
        has_base = ~opens_text & (self.entries[codes[positions - 1]] >> KIND_SHIFT > SPACE)
        return (positions - has_base)[is_first], positions[np.roll(is_first, -1)] + 1

    def _normalize_run(self, utf32: bytes) -> bytes:
        """Pairs of a new code and the place in the run that it stands for."""
        run = replace_surrogates(utf32.decode("utf-32-le", "surrogatepass"))
        normalized = self._normalize(run)
        for character in normalized:
            entry = self._classify_normalized(character) << KIND_SHIFT | ord(character)
            self.entries[_NORMALIZED + ord(character)] = entry
        # The normaliser puts spaces around a Chinese character.
        places = np.cumsum([character != " " for character in normalized], dtype=int) - 1
        places[(places > 0) & (places == places.max(initial=0))] = len(run)
        pairs = [to_codes(normalized) + _NORMALIZED, places.clip(0, len(run) - 1)]
        return np.stack(pairs, axis=1).astype(np.uint32).tobytes()

    def _learn(self, codes: Iterable[int]) -> None:
        for code in codes:
            kind, normalized = self._classify(replace_surrogates(chr(code)))
            self.entries[code] = kind << KIND_SHIFT | normalized

    def _classify(self, character: str) -> tuple[int, int]:
        normalized = self._normalize(character)
        if self._added_starts.intersection(character + normalized):
            return RESERVED, 0
        if _may_combine(character):
            return CONTEXTUAL, 0
        if not normalized:
            return DROPPED, 0
        words = [word for word, _ in self._pre_tokenize(f"a{normalized}a")]
        if words == ["a", "a"]:
            return SPACE, 0
        if len(words) == 1 and len(normalized) == 1:
            return LETTER, ord(normalized)
        if len(words) == 3 and all(len(word) == 1 for word in words):
            return ALONE, ord(words[1])
        return CONTEXTUAL, 0

    def _classify_normalized(self, character: str) -> int:
        if character in self._added_starts:
            return RESERVED
        return (LETTER, SPACE, ALONE)[len(self._pre_tokenize(f"a{character}a")) - 1]


@kernel
def _find_unsure(codes: np.ndarray, entries: np.ndarray) -> np.ndarray:
    positions, count = np.empty(len(codes), np.int64), 0
    for position in range(len(codes)):
        if entries[codes[position]] >> KIND_SHIFT < DROPPED:
            positions[count], count = position, count + 1
    return positions[:count]


def _may_combine(character: str) -> bool:
    category = unicodedata.category(character)
    is_mark_or_unassigned = category in {"Mn", "Mc", "Me", "Cn"} and character != _EMOJI_SELECTOR
    return is_mark_or_unassigned or bool(_JAMO.match(character))
