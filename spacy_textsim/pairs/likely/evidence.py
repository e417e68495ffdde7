"""What the spelling of two texts says about them, as one row of numbers for a pair."""

from collections.abc import Sequence

import numpy as np

from ...core.compiled import allocating_helper, helper, kernel
from ...core.threads import map_in_threads
from ...tables.hashes import MISSING, SEED, extend_hash, get_value, make_map, set_value
from ...tables.splitter import measure_lengths
from ...tables.table import cut_batches
from ..alignment.phrases import is_digit
from .spelling import (
    CHUNK,
    RUN_SEED,
    WORD,
    Frequencies,
    Keys,
    Letters,
    get_rarity,
    list_keys,
    read_letters,
)

# What is measured of each text, against the other. A code is a chunk that holds a digit and is no
# short number. A word or code is lone if the other text lacks it. Each is weighted by its rarity.
SIDE_NAMES = (
    *("shared runs", "lone runs", "shared code", "lone codes", "nearly shared code"),
    *("shared numbers", "lone numbers", "has a lone number"),
    *("rarest shared word", "rarest lone word", "lone words", "words covered", "opening shared"),
    "only lone codes",
)
NAMES = (
    "runs in common",
    "amount in common",
    *(f"{name}, {end}" for end in ("lesser", "greater") for name in SIDE_NAMES),
)
_SHARED_RUNS, _LONE_RUNS, _SHARED_CODE, _LONE_CODES, _NEAR_CODE = range(5)
_SHARED_NUMBERS, _LONE_NUMBERS, _HAS_LONE_NUMBER = range(5, 8)
_SHARED_WORD, _LONE_WORD, _LONE_WORDS, _COVERED, _OPENING, _ONLY_LONE_CODES = range(8, 14)

_MIN_CODE_LENGTH = 4
_SIDE_WIDTH = len(SIDE_NAMES)


def compare_spellings(
    frequencies: Frequencies, texts1: Sequence[str], texts2: Sequence[str]
) -> np.ndarray:
    """Float32 (pairs, NAMES). Swapping the two texts changes nothing."""
    out, rarities = np.zeros((len(texts1), len(NAMES)), np.float32), frequencies.rarities

    def compare_batch(batch: slice) -> None:
        letters = read_letters([*texts1[batch], *texts2[batch]])
        _compare(letters, list_keys(letters), rarities, out[batch])

    map_in_threads(compare_batch, cut_batches(measure_lengths(texts1) + measure_lengths(texts2)))
    return out


@helper
def _has(known: np.ndarray, key: np.uint64) -> bool:
    return get_value(known, key) != MISSING


@allocating_helper
def _index_keys(keys: Keys, text: int) -> np.ndarray:
    """Maps each key of the text to a place where it stands."""
    known = make_map(keys.bounds[text + 1] - keys.bounds[text])
    for at in range(keys.bounds[text], keys.bounds[text + 1]):
        set_value(known, keys.keys[at], at)
    return known


@helper
def _look_up(word: np.ndarray, known: np.ndarray) -> tuple[np.uint64, float, bool]:
    """Its key, the share of its runs that the other text has, and whether that has it shortened."""
    key, is_shortened, found = SEED, False, 0
    for code in word:
        is_shortened = is_shortened or (key != SEED and _has(known, key))
        key = extend_hash(key, code)
    if _has(known, key):
        return key, 1.0, False
    size = min(len(word), 4)
    for start in range(len(word) - size + 1 if size > 2 else 0):
        run = RUN_SEED
        for at in range(start, start + size):
            run = extend_hash(run, word[at])
        found += _has(known, run)
    return key, found / (len(word) - size + 1), is_shortened


@helper
def _measure_words(
    letters: Letters, text: int, known: np.ndarray, rarities: np.ndarray, row: np.ndarray
) -> None:
    first, stop = letters.bounds[text], letters.bounds[text + 1]
    total = 1e-6
    for level in (WORD, CHUNK):
        start, digits = first, 0
        for at in range(first, stop):
            digits += is_digit(letters.codes[at])
            if (letters.starts[at + 1] if at + 1 < stop else CHUNK) < level:
                continue
            length = at + 1 - start
            is_code = digits > 0 and length >= _MIN_CODE_LENGTH + (digits == length)
            if level == WORD or is_code:
                key, share, is_shortened = _look_up(letters.codes[start : at + 1], known)
                rarity = get_rarity(rarities, key)
                if level == CHUNK:
                    _note_code(rarity, share, row)
                else:
                    share = 1.0 * _has(known, key) if digits and not is_code else share
                    share = max(share, 0.7 * (is_shortened and not digits))
                    _note_word(rarity, share, digits > 0, is_code, row)
                    total += rarity
                    row[_OPENING] = share if start == first else row[_OPENING]
            start, digits = at + 1, 0
    row[_COVERED] /= total
    row[_ONLY_LONE_CODES] = row[_LONE_CODES] > 0 and row[_SHARED_CODE] == 0


@helper
def _note_code(rarity: float, share: float, row: np.ndarray) -> None:
    if share == 1:
        row[_SHARED_CODE] = max(row[_SHARED_CODE], rarity)
    else:
        row[_LONE_CODES] += rarity
        row[_NEAR_CODE] = max(row[_NEAR_CODE], share)


@helper
def _note_word(
    rarity: float, share: float, has_digit: bool, is_code: bool, row: np.ndarray
) -> None:
    row[_COVERED] += rarity * share
    if not has_digit:
        row[_SHARED_WORD] = max(row[_SHARED_WORD], rarity * (share == 1))
        row[_LONE_WORD] = max(row[_LONE_WORD], rarity * (1 - share))
        row[_LONE_WORDS] += rarity * (1 - share)
    elif not is_code:
        row[_SHARED_NUMBERS if share else _LONE_NUMBERS] += rarity
        row[_HAS_LONE_NUMBER] = max(row[_HAS_LONE_NUMBER], 1 - share)


@kernel
def _compare(letters: Letters, keys: Keys, rarities: np.ndarray, out: np.ndarray) -> None:
    for pair in range(len(out)):
        texts, sides = (pair, len(out) + pair), np.zeros((2, _SIDE_WIDTH))
        known, shared = (_index_keys(keys, texts[0]), _index_keys(keys, texts[1])), 0.0
        for side in range(2):
            text, row, shared, lone = texts[side], sides[side], 0.0, 0.0
            for at in range(keys.bounds[text], keys.bounds[text] + keys.run_counts[text]):
                key = keys.keys[at]
                if get_value(known[side], key) == at:  # A run that recurs counts once.
                    weight = get_rarity(rarities, key) ** 2
                    is_shared = _has(known[1 - side], key)
                    shared, lone = shared + weight * is_shared, lone + weight * (not is_shared)
            row[_SHARED_RUNS], row[_LONE_RUNS] = shared / (shared + lone + 1e-6), lone
            _measure_words(letters, text, known[1 - side], rarities, row)
            for column in (_LONE_RUNS, _LONE_CODES, _SHARED_NUMBERS, _LONE_NUMBERS, _LONE_WORDS):
                row[column] = np.log1p(row[column])
        out[pair, 0] = np.sqrt(sides[0, _SHARED_RUNS] * sides[1, _SHARED_RUNS])
        out[pair, 1] = np.log1p(shared)
        for column in range(_SIDE_WIDTH):
            out[pair, 2 + column] = min(sides[0, column], sides[1, column])
            out[pair, 2 + _SIDE_WIDTH + column] = max(sides[0, column], sides[1, column])
