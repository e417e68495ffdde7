"""BERT's word splitting and greedy WordPiece, compiled, over code points."""

from collections.abc import Mapping

import numpy as np

from ..core.compiled import helper, kernel
from .characters import CODE_MASK, DROPPED, KIND_SHIFT, LETTER, SPACE, to_codes
from .hashes import MISSING, SEED, extend_hash, get_value, make_map, prefetch_slot, set_value

UNSURE = -1
MAX_WORD_LENGTH = 100

# Pieces and their prefixes share one map, which makes it a trie.
_PREFIX_ONLY = -2
_CONTINUATION_SEED = np.uint64(0x6A09E667F3BCC909)


def index_pieces(vocabulary: Mapping[str, int], continuation: str) -> np.ndarray:
    continues = np.array([piece.startswith(continuation) for piece in vocabulary])
    bounds = np.cumsum([0, *map(len, vocabulary)])
    starts = bounds[:-1] + continues * len(continuation)
    ids = np.fromiter(vocabulary.values(), np.int64)
    codes = to_codes("".join(vocabulary))
    # A table of whole words needs no prefixes.
    return _index_pieces(codes, starts, bounds[1:], continues, ids, bool(continues.any()))


@kernel
def _index_pieces(
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    continues: np.ndarray,
    ids: np.ndarray,
    with_prefixes: bool,
) -> np.ndarray:
    # Most prefixes are shared, so half is room enough.
    pieces = make_map(len(codes) // 2 + 1 if with_prefixes else len(ids))
    for piece in range(len(ids)):
        state = _CONTINUATION_SEED if continues[piece] else SEED
        for position in range(starts[piece], ends[piece]):
            state = extend_hash(state, codes[position])
            if position == ends[piece] - 1:
                set_value(pieces, state, ids[piece])
            elif with_prefixes and get_value(pieces, state) == MISSING:
                set_value(pieces, state, _PREFIX_ONLY)
    return pieces


@helper
def _append_pieces(
    letters: np.ndarray, length: int, pieces: np.ndarray, ids: np.ndarray, count: int
) -> int:
    """Append the longest piece again and again. Returns the new count, or MISSING."""
    start = 0
    while start < length:
        state = _CONTINUATION_SEED if start else SEED
        end = start
        for position in range(start, length):
            state = extend_hash(state, letters[position])
            found = get_value(pieces, state)
            if found == MISSING:
                break
            if found != _PREFIX_ONLY:
                ids[count], end = found, position + 1
        if end == start:
            return MISSING
        start = end
        count += 1
    return count


@helper
def _find_words(
    codes: np.ndarray,
    start: int,
    stop: int,
    characters: np.ndarray,
    offsets: np.ndarray,
    hashes: np.ndarray,
    first_word: int,
) -> int:
    """Write one text's words from `first_word` on. Returns the next free place, or UNSURE.

    Word ends cannot be predicted, so masks stand in for branches. Every character is written to
    the current place, and what a space leaves there is overwritten by the next word.
    """
    zero, one = np.uint64(0), np.uint64(1)
    word, state, word_start = np.uint64(first_word), SEED, zero
    after_letter = after_word = zero
    for offset in range(stop - start):
        entry = characters[codes[np.uint64(start + offset)]]
        kind = entry >> KIND_SHIFT
        if kind < SPACE:
            if kind == DROPPED:
                continue
            return UNSURE
        is_letter = np.uint64(kind == LETTER)
        continues = is_letter & after_letter
        word += after_word & (continues ^ one)
        keep = zero - continues
        state = extend_hash((state & keep) | (SEED & ~keep), entry & CODE_MASK)
        word_start = (word_start & keep) | (np.uint64(offset) & ~keep)
        hashes[word], offsets[word, 0], offsets[word, 1] = state, word_start, offset + 1
        after_letter, after_word = is_letter, np.uint64(kind != SPACE)
    return int(np.int64(word + after_word))


@helper
def _read_letters(
    codes: np.ndarray, start: int, stop: int, characters: np.ndarray, letters: np.ndarray
) -> int:
    """Copy a word's normalised letters. Returns how many, or 0 if they do not fit."""
    length = 0
    for position in range(start, stop):
        entry = characters[codes[position]]
        if entry >> KIND_SHIFT != DROPPED:
            if length == len(letters):
                return 0
            letters[length], length = entry & CODE_MASK, length + 1
    return length


@kernel
def split_codes(
    codes: np.ndarray, bounds: np.ndarray, characters: np.ndarray, pieces: np.ndarray, unknown: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The fields of `Words`. A text with a character that needs `tokenizers` gets UNSURE."""
    ranges = np.empty((len(bounds) - 1, 2), np.int64)
    offsets = np.empty((len(codes), 2), np.int32)
    hashes = np.empty(len(codes), np.uint64)
    piece_bounds = np.empty(len(codes) + 1, np.int32)
    ids = np.empty(len(codes), np.int32)
    letters = np.empty(MAX_WORD_LENGTH, np.uint32)
    first = count = piece_bounds[0] = 0
    for text in range(len(ranges)):
        base = bounds[text]
        stop = _find_words(codes, base, bounds[text + 1], characters, offsets, hashes, first)
        ranges[text, 0], ranges[text, 1] = UNSURE if stop == UNSURE else first, stop
        for word in range(np.uint64(first), np.uint64(max(first, stop))):
            prefetch_slot(pieces, hashes[word])
        for word in range(np.uint64(first), np.uint64(max(first, stop))):
            whole = get_value(pieces, hashes[word])
            if whole >= 0 and offsets[word, 1] - offsets[word, 0] <= MAX_WORD_LENGTH:
                ids[np.uint64(count)], count = whole, count + 1
            else:
                start, end = base + offsets[word, 0], base + offsets[word, 1]
                length = _read_letters(codes, start, end, characters, letters)
                new_count = (
                    _append_pieces(letters, length, pieces, ids, count) if whole < 0 else count
                )
                if new_count <= count:
                    ids[count], new_count = whole if length and whole >= 0 else unknown, count + 1
                count = new_count
            piece_bounds[word + np.uint64(1)] = count
        first = max(first, stop)
    return ranges, offsets[:first], hashes[:first], piece_bounds[: first + 1], ids[:count]
