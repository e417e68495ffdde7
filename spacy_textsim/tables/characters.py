"""What a tokenizer does to each code point, learned by asking it, so that a kernel can copy it."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ..core.compiled import kernel

# An entry is `kind << KIND_SHIFT | normalised code point`.
UNSEEN, CONTEXTUAL, DROPPED, SPACE, ALONE, LETTER = range(6)
KIND_SHIFT = 24
CODE_MASK = (1 << KIND_SHIFT) - 1

# Chinese characters, as code points and for a regular expression's brackets.
HAN_CODES = range(0x3400, 0xA000)
HAN = f"{chr(HAN_CODES[0])}-{chr(HAN_CODES[-1])}"

_SURROGATE = re.compile("[\ud800-\udfff]")
_JAMO = re.compile("[\u1100-\u11ff]")
_EMOJI_SELECTOR = "\ufe0f"
# Past the last code point. It stands in for a mark that the normaliser drops.
_IDLE_MARK = sys.maxunicode + 1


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
        self.entries = np.zeros(_IDLE_MARK + 1, np.uint32)
        self.entries[_IDLE_MARK] = DROPPED << KIND_SHIFT
        self._normalize = tokenizer.normalizer.normalize_str
        self._pre_tokenize = tokenizer.pre_tokenizer.pre_tokenize_str
        added = [token.content for token in tokenizer.get_added_tokens_decoder().values()]
        self._added_starts = {form[:1] for text in added for form in (text, self._normalize(text))}
        self._added_starts.discard("")
        self._learn(range(128))

    def prepare(self, codes: np.ndarray) -> np.ndarray:
        """Learn the new code points, and replace the marks that change nothing, such as stress."""
        positions = _find_unsure(codes, self.entries)
        if not len(positions):
            return codes
        self._learn(set(codes[positions[self.entries[codes[positions]] == UNSEEN]].tolist()))
        marks = positions[self.entries[codes[positions]] >> KIND_SHIFT == CONTEXTUAL]
        pairs = list(zip(codes[marks - 1].tolist(), codes[marks].tolist(), strict=True))
        is_idle = {pair: self._is_idle(*pair) for pair in set(pairs)}
        prepared = codes.copy()
        prepared[marks[[is_idle[pair] for pair in pairs]]] = _IDLE_MARK
        return prepared

    def _is_idle(self, before: int, mark: int) -> bool:
        """After another mark it may still combine with the letter, so only the first can be."""
        letter, added = replace_surrogates(chr(before)), replace_surrogates(chr(mark))
        if self.entries[before] >> KIND_SHIFT < SPACE or self._normalize(added):
            return False
        return self._normalize(letter + added) == self._normalize(letter)

    def _learn(self, codes: Iterable[int]) -> None:
        for code in codes:
            kind, normalized = self._classify(replace_surrogates(chr(code)))
            self.entries[code] = kind << KIND_SHIFT | normalized

    def _classify(self, character: str) -> tuple[int, int]:
        normalized = self._normalize(character)
        if _may_combine(character) or self._added_starts.intersection(character + normalized):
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


@kernel
def _find_unsure(codes: np.ndarray, entries: np.ndarray) -> np.ndarray:
    positions, count = np.empty(len(codes), np.int64), 0
    for position, code in enumerate(codes):
        if entries[code] >> KIND_SHIFT < DROPPED:
            positions[count], count = position, count + 1
    return positions[:count]


def _may_combine(character: str) -> bool:
    category = unicodedata.category(character)
    is_mark_or_unassigned = category in {"Mn", "Mc", "Me", "Cn"} and character != _EMOJI_SELECTOR
    return is_mark_or_unassigned or bool(_JAMO.match(character))
