"""Terms: the splitter's words, with compounds such as "real-time" and "C++" put together."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core.compiled import helper, kernel
from .characters import HAN_CODES, tabulate_lower_case
from .hashes import SEED, extend_hash
from .splitter import Words, join_codes

SIGN, SPACE, JOINER, DIGIT, LOWER, UPPER, IDEOGRAPH = range(7)

_LAST_KNOWN = 0xFFFF
_KINDS = {"Nd": DIGIT, "Lu": UPPER, "Lt": UPPER, "Zs": SPACE}
_KINDS |= dict.fromkeys(["Ll", "Lm", "Lo", "Mn", "Mc", "No", "Nl"], LOWER)
# Links, addresses, handles, and HTML's entities and bare tags.
_MARKUP = re.compile(
    r"(?:https?://|www\.)[!-~]+|(?<![\w.+-])[\w.+-]*@[\w.-]*\w|&#?\w+;|</?\w+ ?/?>", re.ASCII
)

# Signs that are part of a name.
_NAME_SIGN = re.compile(
    r"""[+\#.](?:
        (?<=[A-Za-z]\+) (?: \+(?![A-Za-z+]) | (?![\w+]) )    # C++11, Disney+
      | (?<=\b[A-Za-z]\#) (?!\w)                             # C#
      | (?<=\.) (?=[A-Z]{2,4}\b) (?<![a-z\d.]\.) (?<!\w{4}\.)  # .NET, ASP.NET
    )""",
    re.ASCII | re.VERBOSE,
)


class Terms(NamedTuple):
    """A batch of texts, as flat arrays. Punctuation marks are terms too."""

    codes: np.ndarray  # (characters,): in lower case
    kinds: np.ndarray  # (characters,): SIGN, SPACE and so on
    text_starts: np.ndarray  # (texts + 1,): among the characters
    bounds: np.ndarray  # (texts + 1,): each text's first term
    spans: np.ndarray  # (terms, 2): start and end among the characters
    pieces: np.ndarray  # (terms, 2): start and end among the splitter's ids
    follows: np.ndarray  # (terms,): whether only spaces part it from the term before


def hide_markup(text: str) -> str:
    """The text at the same length, with a sign in place of what cannot be part of a phrase."""
    if "@" in text or "/" in text or "&" in text or "<" in text or "www." in text:
        return _MARKUP.sub(lambda match: "|".ljust(len(match[0])), text)
    return text


def find_terms(texts: Sequence[str], words: Words) -> Terms:
    codes, text_starts = join_codes(texts)
    lower, kind_of = _describe_characters()
    known = np.minimum(codes, _LAST_KNOWN)
    kinds = kind_of[known]
    kinds[(codes >= 0x20000) & (codes < 0x40000)] = IDEOGRAPH
    _make_name_signs_letters(texts, codes, kinds, text_starts)
    found = _join_words(codes, kinds, text_starts, words.ranges, words.offsets, words.piece_bounds)
    return Terms(np.where(known == codes, lower[known], codes), kinds, text_starts, *found)


def _make_name_signs_letters(
    texts: Sequence[str], codes: np.ndarray, kinds: np.ndarray, text_starts: np.ndarray
) -> None:
    # Few texts have one, and searching them all would slow the ranker by a sixth.
    may_be = (codes == ord("+")) | (codes == ord("#"))
    may_be[:-1] |= (codes[:-1] == ord(".")) & (kinds[1:] == UPPER)
    for text in set(np.searchsorted(text_starts[1:], np.flatnonzero(may_be), "right").tolist()):
        for sign in _NAME_SIGN.finditer(texts[text]):
            kinds[text_starts[text] :][slice(*sign.span())] = LOWER


@cache
def _describe_characters() -> tuple[np.ndarray, np.ndarray]:
    characters, lower = map(chr, range(_LAST_KNOWN + 1)), tabulate_lower_case(_LAST_KNOWN + 1)
    lower[[ord("’"), ord("ё"), ord("Ё")]] = ord("'"), ord("е"), ord("е")
    kinds = np.array([_KINDS.get(unicodedata.category(one), SIGN) for one in characters], np.int8)
    kinds[list(map(ord, "-‐‑'’_&/.,"))] = JOINER
    kinds[HAN_CODES] = IDEOGRAPH
    kinds[0xFE00:0xFE10] = SIGN  # These marks choose an emoji's look.
    return lower, kinds


@helper
def _goes_on(codes: np.ndarray, kinds: np.ndarray, start: int, joint: int, word: int) -> bool:
    """Whether the term from `start` to `joint` takes in the word that starts at `word`."""
    if word != joint + 1:
        return word == joint and max(kinds[joint - 1], kinds[joint]) != IDEOGRAPH
    before, after = kinds[joint - 1], kinds[joint + 1]
    if kinds[joint] != JOINER or before < DIGIT or max(before, after) == IDEOGRAPH:
        return False
    if codes[joint] == ord(","):
        return before == DIGIT and after == DIGIT
    # "U.S" and "3.5" go on, but not a sentence's end that lacks its space.
    is_initial = joint - start == 1 or kinds[joint - 2] == JOINER
    return codes[joint] != ord(".") or after != UPPER or is_initial


@kernel
def _join_words(
    codes: np.ndarray,
    kinds: np.ndarray,
    text_starts: np.ndarray,
    ranges: np.ndarray,
    offsets: np.ndarray,
    piece_bounds: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    bounds, follows = np.zeros(len(ranges) + 1, np.int64), np.zeros(len(offsets), np.bool_)
    spans, pieces = np.empty((len(offsets), 2), np.int64), np.empty((len(offsets), 2), np.int64)
    count = 0
    for text in range(len(ranges)):
        last_word = -1  # The last term that is not punctuation.
        for word in range(ranges[text, 0], ranges[text, 1]):
            start, end = text_starts[text] + offsets[word, 0], text_starts[text] + offsets[word, 1]
            # The tokenizer drops an accent that is written as a character of its own.
            is_last = word + 1 == ranges[text, 1]
            limit = text_starts[text + 1] if is_last else text_starts[text] + offsets[word + 1, 0]
            while end < limit and kinds[end] == LOWER:
                end += 1
            # Emoji stick to words, and with some tokenizers punctuation does.
            first, stop = start, end
            while first < stop and kinds[first] < DIGIT:
                first += 1
            while first < stop and kinds[stop - 1] < DIGIT:
                stop -= 1
            if first < stop:
                start, end = first, stop
                opening, joint = spans[last_word, 0], spans[last_word, 1]
                if last_word >= 0 and _goes_on(codes, kinds, opening, joint, start):
                    spans[last_word, 1], pieces[last_word, 1] = end, piece_bounds[word + 1]
                    count = last_word + 1
                    continue
                last_word = count
            elif start == end:
                continue
            spans[count, 0], spans[count, 1] = start, end
            pieces[count, 0], pieces[count, 1] = piece_bounds[word], piece_bounds[word + 1]
            follows[count] = count > bounds[text]
            for position in range(spans[count - 1, 1] if follows[count] else start, start):
                follows[count] &= kinds[position] == SPACE
            count += 1
        bounds[text + 1] = count
    return bounds, spans[:count], pieces[:count], follows[:count]


@helper
def hash_span(codes: np.ndarray, start: int, end: int) -> np.uint64:
    state = SEED
    for position in range(start, end):
        state = extend_hash(state, codes[position])
    return state
