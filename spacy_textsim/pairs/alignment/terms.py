"""Terms are what gets compared: words without punctuation, and phrases in canonical spelling."""

import numpy as np

from ...core.compiled import helper, kernel
from ...tables.hashes import MISSING, SEED, extend_hash, get_value, hash_codes
from .rewriter import CODE, WORD

TERM = np.dtype(
    [
        ("key", np.uint64),  # equal for equal terms
        ("stem", np.uint64),
        ("negated_stem", np.uint64),  # the stem after a prefix such as "un", or 0
        ("start", np.int32),  # offsets in the user's text
        ("end", np.int32),
        ("first_letter", np.int32),  # the canonical spelling, in the batch's letters
        ("stop_letter", np.int32),
        ("first_piece", np.int32),
        ("stop_piece", np.int32),
        ("kind", np.int8),
        ("pause", np.int8),  # what comes before it
        ("is_capitalized", np.bool_),
    ],
    align=True,
)
NO_PAUSE, COMMA, SENTENCE = range(3)
# The kinds of punctuation, in the same map as the kinds of words.
SILENT, PAUSING, FINAL = range(10, 13)

_MIN_STEM = 3
_MAX_AFFIX = 4


@helper
def _hash_stem(word: np.ndarray, endings: np.ndarray) -> np.uint64:
    """Without its longest ending and a doubled last letter: "stopped" and "stops" agree."""
    length = len(word)
    for cut in range(max(_MIN_STEM, len(word) - _MAX_AFFIX), len(word)):
        if get_value(endings, hash_codes(word[cut:])) != MISSING:
            length = cut
            break
    if length > _MIN_STEM and word[length - 1] == word[length - 2]:
        length -= 1
    return hash_codes(word[:length])


@helper
def _add_stems(term: np.void, letters: np.ndarray, affixes: tuple[np.ndarray, np.ndarray]) -> None:
    prefixes, endings = affixes
    word = letters[term["first_letter"] : term["stop_letter"]]
    term["stem"], term["negated_stem"] = term["key"], 0
    if term["kind"] != WORD:
        return
    term["stem"] = _hash_stem(word, endings)
    state = SEED
    for cut in range(1, min(_MAX_AFFIX, len(word) - _MIN_STEM) + 1):
        state = extend_hash(state, word[cut - 1])
        if get_value(prefixes, state) != MISSING:
            term["negated_stem"] = _hash_stem(word[cut:], endings)


@helper
def _read_case(codes: np.ndarray, start: int, end: int) -> tuple[int, np.uint64]:
    """How often a capital follows a small letter, and a hash of which letters are capitals."""
    turns, cases = 0, SEED
    for position in range(start, end):
        if ord("A") <= codes[position] <= ord("Z"):
            turns += position > start and ord("a") <= codes[position - 1] <= ord("z")
            cases = extend_hash(cases, position - start)
    return turns, cases


@kernel
def build_terms(
    codes: np.ndarray,
    letters: np.ndarray,
    bounds: np.ndarray,
    words: tuple[np.ndarray, ...],
    rewrites: np.ndarray,
    kinds: np.ndarray,
    affixes: tuple[np.ndarray, np.ndarray],
    terms: np.ndarray,
    term_bounds: np.ndarray,
) -> None:
    """Fill `terms`, and where each text's terms start.

    A rewrite is (start, end, text, kind): the letters that it replaces, and the number of the text
    that holds its spelling. Such texts follow the user's in the batch.
    """
    ranges, offsets, hashes, piece_bounds, _ = words
    count = next_rewrite = covered = term_bounds[0] = 0
    for text in range(len(term_bounds) - 1):
        word, stop_word = ranges[text]
        pause, previous_end = SENTENCE, bounds[text]
        while word < stop_word:
            start, end = bounds[text] + offsets[word, 0], bounds[text] + offsets[word, 1]
            term = terms[count]
            if next_rewrite < len(rewrites) and rewrites[next_rewrite, 0] < end:
                start, end, source, kind = rewrites[next_rewrite]
                first_letter, stop_letter = bounds[source], bounds[source + 1]
                first, stop = ranges[source]
                key = hash_codes(letters[first_letter:stop_letter])
                next_rewrite, covered = next_rewrite + 1, end
            else:
                first_letter, stop_letter, first, stop = start, end, word, word + 1
                key, kind, word = hashes[word], WORD, word + 1
                if end <= covered:
                    continue
            if kind == WORD:
                kind = max(get_value(kinds, key), WORD)
            for position in range(previous_end, start):
                if codes[position] == ord("\n"):
                    pause = SENTENCE
            previous_end = end
            if kind >= SILENT:
                pause = max(pause, SENTENCE if kind == FINAL else COMMA * (kind == PAUSING))
                continue
            if kind in (WORD, CODE):
                turns, cases = _read_case(codes, start, end)
                # Case is style, except where it turns as in a short link's "xYzAb".
                if turns > (kind == WORD):
                    key, kind = extend_hash(key, cases), CODE
            term["key"], term["kind"], term["pause"] = key, kind, pause
            term["start"], term["end"] = start - bounds[text], end - bounds[text]
            term["first_letter"], term["stop_letter"] = first_letter, stop_letter
            term["first_piece"], term["stop_piece"] = piece_bounds[first], piece_bounds[stop]
            term["is_capitalized"] = codes[start] != letters[start]
            _add_stems(term, letters, affixes)
            count, pause = count + 1, NO_PAUSE
        term_bounds[text + 1] = count
