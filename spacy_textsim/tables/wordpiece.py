"""BERT's word splitting and greedy WordPiece, compiled, over code points."""

from collections.abc import Mapping

import numpy as np

from ..compiled import helper, kernel
from .characters import ALONE, CODE_MASK, DROPPED, KIND_SHIFT, LETTER, to_codes
from .hashing import MISSING, SEED, extend_hash, get_value, make_map, set_value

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
    return _index_pieces(to_codes("".join(vocabulary)), starts, bounds[1:], continues, ids)


@kernel
def _index_pieces(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, continues: np.ndarray, ids: np.ndarray
) -> np.ndarray:
    # A table of whole words needs no prefixes. Most prefixes are shared, so half is room enough.
    with_prefixes = continues.any()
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
    word_count = piece_count = piece_bounds[0] = 0
    for text in range(len(ranges)):
        first_word = word_count
        position, stop = bounds[text], bounds[text + 1]
        while position < stop:
            state, length, start, end = SEED, 0, position, position
            while position < stop:
                entry = characters[codes[np.uint64(position)]]
                kind = entry >> KIND_SHIFT
                if kind == ALONE and length:
                    break
                position += 1
                if kind >= ALONE:
                    if not length:
                        start = position - 1
                    letters[np.uint64(min(length, MAX_WORD_LENGTH - 1))] = entry & CODE_MASK
                    state = extend_hash(state, entry & CODE_MASK)
                    length, end = length + 1, position
                    if kind != LETTER:
                        break
                elif kind < DROPPED:
                    first_word, position, length = UNSURE, stop, 0
                elif kind != DROPPED and length:
                    break
            if not length:
                continue
            whole = get_value(pieces, state) if length <= MAX_WORD_LENGTH else unknown
            new_count = MISSING
            if whole < 0:
                new_count = _append_pieces(letters, length, pieces, ids, piece_count)
            if new_count == MISSING:
                ids[piece_count], new_count = whole if whole >= 0 else unknown, piece_count + 1
            offsets[word_count, 0], offsets[word_count, 1] = (
                start - bounds[text],
                end - bounds[text],
            )
            hashes[word_count] = state
            word_count, piece_count = word_count + 1, new_count
            piece_bounds[word_count] = piece_count
        ranges[text, 0], ranges[text, 1] = (
            first_word,
            UNSURE if first_word == UNSURE else word_count,
        )
    return (
        ranges,
        offsets[:word_count],
        hashes[:word_count],
        piece_bounds[: word_count + 1],
        ids[:piece_count],
    )
