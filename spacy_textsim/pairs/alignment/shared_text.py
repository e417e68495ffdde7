"""Drops what two texts share wholesale, so that boilerplate cannot outweigh a difference."""

import sys

import numpy as np

from ...core.compiled import allocating_helper, helper
from ...tables.hashes import MISSING, SEED, extend_hash, get_value, make_map, set_value
from .terms import SENTENCE

# A shorter sentence may be a label in a form, whose place matters.
MIN_DROPPED_SENTENCE = 5
# How much of a shared start or end stays, when no sentence break comes sooner.
CONTEXT_TERMS = 14


@helper
def starts_sentence(terms: np.ndarray, position: int) -> bool:
    return position == len(terms) or terms[position]["pause"] == SENTENCE


@allocating_helper
def _hash_sentences(terms: np.ndarray) -> np.ndarray:
    keys, count = np.empty(len(terms), np.uint64), 0
    for position in range(len(terms)):
        if not position or starts_sentence(terms, position):
            keys[count], count = SEED, count + 1
        keys[count - 1] = extend_hash(keys[count - 1], terms[position]["key"])
    return keys[:count]


@allocating_helper
def _match_sentences(keys: np.ndarray, other_keys: np.ndarray) -> np.ndarray:
    """Each sentence's equal among the others, or MISSING. Repeats are matched in their order."""
    next_free, repeats = make_map(len(other_keys)), np.empty(len(other_keys), np.int64)
    for other in range(len(other_keys) - 1, -1, -1):
        repeats[other] = get_value(next_free, other_keys[other])
        set_value(next_free, other_keys[other], other)
    matches = np.empty(len(keys), np.int64)
    for sentence in range(len(keys)):
        matches[sentence] = get_value(next_free, keys[sentence])
        if matches[sentence] != MISSING:
            set_value(next_free, keys[sentence], repeats[matches[sentence]])
    return matches


@allocating_helper
def _drop_shared_sentences(terms: np.ndarray, matches: np.ndarray) -> np.ndarray:
    """One that crosses another stays: it may have passed from "Expected:" to "Actual:"."""
    lowest_later, lowest = np.empty(len(matches), np.int64), sys.maxsize
    for sentence in range(len(matches) - 1, -1, -1):
        lowest_later[sentence] = lowest
        lowest = lowest if matches[sentence] == MISSING else min(lowest, matches[sentence])
    kept, count, start, highest = np.empty_like(terms), 0, 0, MISSING
    for sentence, match in enumerate(matches):
        stop = start + 1
        while not starts_sentence(terms, stop):
            stop += 1
        if stop - start < MIN_DROPPED_SENTENCE or not highest < match < lowest_later[sentence]:
            for position in range(start, stop):
                kept[count], count = terms[position], count + 1
        start, highest = stop, max(highest, match)
    return kept[:count]


@allocating_helper
def _trim_ends(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    shortest = min(len(one), len(other))
    shared = head = 0
    while shared < shortest and one[shared]["key"] == other[shared]["key"]:
        shared += 1
        at_break = starts_sentence(one, shared) and starts_sentence(other, shared)
        head = shared if at_break else max(head, shared - CONTEXT_TERMS)
    shared = tail = 0
    while shared < shortest - head and one[-1 - shared]["key"] == other[-1 - shared]["key"]:
        shared += 1
        at_break = one[-shared]["pause"] == other[-shared]["pause"] == SENTENCE
        tail = shared if at_break else max(tail, shared - CONTEXT_TERMS)
    return one[head : len(one) - tail], other[head : len(other) - tail]


@allocating_helper
def trim(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    one, other = _trim_ends(one, other)
    keys, other_keys = _hash_sentences(one), _hash_sentences(other)
    return _trim_ends(
        _drop_shared_sentences(one, _match_sentences(keys, other_keys)),
        _drop_shared_sentences(other, _match_sentences(other_keys, keys)),
    )
