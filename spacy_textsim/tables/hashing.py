"""64-bit hashes of words, and an open-addressing map from such hashes to integers."""

import numpy as np

from ..compiled import inlined, kernel

SEED = np.uint64(0x2545F4914F6CDD1D)
MISSING = -1

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@inlined
def extend_hash(state: np.uint64, value: int | np.uint64) -> np.uint64:
    rotated = (state << np.uint64(27)) | (state >> np.uint64(37))
    return (rotated ^ np.uint64(value)) * _MULTIPLIER


@kernel
def hash_codes(codes: np.ndarray) -> np.uint64:
    state = SEED
    for code in codes:
        state = extend_hash(state, code)
    return state


@kernel
def make_map(capacity: int) -> np.ndarray:
    """Slots of (key, value), never more than half full. Key 0 marks a free slot."""
    size = 8
    while size < 2 * capacity:
        size *= 2
    return np.zeros((size, 2), np.uint64)


@inlined
def _find_slot(slots: np.ndarray, key: np.uint64) -> np.uint64:
    mask = np.uint64(len(slots) - 1)
    slot = (key >> np.uint64(32)) & mask
    while slots[slot, 0] != key and slots[slot, 0] != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot


@inlined
def get_value(slots: np.ndarray, key: np.uint64) -> np.int64:
    return np.int64(slots[_find_slot(slots, key), 1]) + MISSING


@inlined
def set_value(slots: np.ndarray, key: np.uint64, value: int) -> None:
    slot = _find_slot(slots, key)
    slots[slot, 0] = key
    slots[slot, 1] = np.uint64(value - MISSING)
