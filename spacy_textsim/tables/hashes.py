"""64-bit hashes of words, and an open-addressing map from such hashes to integers."""

from collections.abc import Sequence

import numpy as np

from ..core.compiled import allocating_helper, helper, kernel
from ..core.prefetch import prefetch
from .characters import to_codes

SEED = np.uint64(0x2545F4914F6CDD1D)
MISSING = -1

# A slot is asked for this many keys before it is read.
_AHEAD = 16
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@helper
def extend_hash(state: np.uint64, value: int | np.uint64) -> np.uint64:
    rotated = (state << np.uint64(27)) | (state >> np.uint64(37))
    return (rotated ^ np.uint64(value)) * _MULTIPLIER


@kernel
def hash_codes(codes: np.ndarray) -> np.uint64:
    state = SEED
    for code in codes:
        state = extend_hash(state, code)
    return state


def hash_strings(strings: Sequence[str]) -> np.ndarray:
    return np.array([hash_codes(to_codes(string)) for string in strings], np.uint64)


@allocating_helper
def make_map(capacity: int) -> np.ndarray:
    """Slots of (key, value), never more than half full. Key 0 marks a free slot."""
    size = 8
    while size < 2 * capacity:
        size *= 2
    return np.zeros((size, 2), np.uint64)


@helper
def _find_slot(slots: np.ndarray, key: np.uint64) -> np.uint64:
    mask = np.uint64(len(slots) - 1)
    slot = (key >> np.uint64(32)) & mask
    while slots[slot, 0] != key and slots[slot, 0] != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@helper
def prefetch_slot(slots: np.ndarray, key: np.uint64) -> None:
    prefetch(slots, np.int64((key >> np.uint64(32)) & np.uint64(len(slots) - 1)) * slots.strides[0])


@helper
def get_value(slots: np.ndarray, key: np.uint64) -> int:
    return int(np.int64(slots[_find_slot(slots, key), 1])) + MISSING


@helper
def set_value(slots: np.ndarray, key: np.uint64, value: int) -> None:
    slot = _find_slot(slots, key)
    slots[slot, 0] = key
    slots[slot, 1] = np.uint64(value - MISSING)


@kernel
def build_map(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    slots = make_map(len(keys))
    for position in range(len(keys)):
        set_value(slots, keys[position], values[position])
    return slots


@kernel
def find_values(slots: np.ndarray, keys: np.ndarray) -> np.ndarray:
    values = np.empty(len(keys), np.int32)
    for position in range(len(keys)):
        prefetch_slot(slots, keys[min(position + _AHEAD, len(keys) - 1)])
        values[position] = get_value(slots, keys[position])
    return values
