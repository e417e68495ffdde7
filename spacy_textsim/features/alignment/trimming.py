"""Drops what two texts share wholesale, so that boilerplate cannot outweigh a difference."""

import numpy as np

from ...compiled import allocating_helper, helper
from ...tables.hashing import SEED, extend_hash, get_value, make_map, set_value
from .terms import SENTENCE

# A shorter sentence may be a label in a form, whose place matters.
MIN_MOVABLE_SENTENCE = 5
# How much of a shared start or end stays, when no sentence break comes sooner.
CONTEXT_TERMS = 14


@helper
def starts_sentence(terms: np.ndarray, position: int) -> bool:
    return position == len(terms) or terms[position]["pause"] == SENTENCE


@helper
def _hash_sentence(terms: np.ndarray, start: int) -> tuple[np.uint64, int]:
    state, stop = extend_hash(SEED, terms[start]["key"]), start + 1
    while not starts_sentence(terms, stop):
        state, stop = extend_hash(state, terms[stop]["key"]), stop + 1
    return state, stop


@allocating_helper
def _drop_shared_sentences(terms: np.ndarray, others: np.ndarray) -> np.ndarray:
    counts = make_map(len(others) // MIN_MOVABLE_SENTENCE)
    start = 0
    while start < len(others):
        key, stop = _hash_sentence(others, start)
        if stop - start >= MIN_MOVABLE_SENTENCE:
            set_value(counts, key, max(get_value(counts, key), 0) + 1)
        start = stop
    kept = np.empty_like(terms)
    start = count = 0
    while start < len(terms):
        key, stop = _hash_sentence(terms, start)
        if get_value(counts, key) > 0:
            set_value(counts, key, get_value(counts, key) - 1)
        else:
            for position in range(start, stop):
                kept[count], count = terms[position], count + 1
        start = stop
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
    return _trim_ends(_drop_shared_sentences(one, other), _drop_shared_sentences(other, one))
