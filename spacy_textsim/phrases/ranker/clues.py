"""What a term's role is guessed from: hashes of its form, its endings and its neighbours."""

import numpy as np

from ...core.compiled import helper, kernel
from ...tables.hashes import SEED, extend_hash
from ...tables.terms import JOINER, Terms, hash_span

CLUE_BITS = 17

FORM, END_1, END_2, END_3, END_4, START_3, SHAPE, NOTHING = range(8)
# Each clue joins two traits. A trait is (distance from the term, what is read there).
_SINGLES = [
    *[(0, trait) for trait in range(8)],
    *[(side, trait) for side in (-1, 1) for trait in (FORM, END_2, END_3)],
    (-2, FORM),
    (2, FORM),
]
_CLUES = np.array(
    [
        *[(*single, 0, NOTHING) for single in _SINGLES],
        *[(side, SHAPE, 0, SHAPE) for side in (-1, 1)],
        *[(side, FORM, 0, END_2) for side in (-1, 1)],
        *[(side, END_2, 2 * side, END_1) for side in (-1, 1)],
    ]
)


def list_clues(terms: Terms, traits: np.ndarray) -> np.ndarray:
    """(terms, clues), each a row of the role weights."""
    return _hash_clues(traits, terms.follows, _CLUES)


@kernel
def describe_terms(codes: np.ndarray, kinds: np.ndarray, spans: np.ndarray) -> np.ndarray:
    traits = np.zeros((len(spans), NOTHING + 1), np.uint64)
    for term in range(len(spans)):
        start, end = spans[term, 0], spans[term, 1]
        traits[term, FORM] = hash_span(codes, start, end)
        for length in range(END_1, END_4 + 1):
            traits[term, length] = hash_span(codes, max(start, end - length), end)
        traits[term, START_3] = hash_span(codes, start, min(end, start + 3))
        is_compound = False
        for position in range(start, end):
            is_compound |= kinds[position] == JOINER
        traits[term, SHAPE] = 1 + is_compound + 2 * kinds[start] + 16 * kinds[end - 1]
    return traits


@helper
def _read_trait(
    traits: np.ndarray, follows: np.ndarray, term: int, distance: int, trait: int
) -> np.uint64:
    for step in range(min(term, term + distance) + 1, max(term, term + distance) + 1):
        if not 0 <= step < len(follows) or not follows[step]:
            return np.uint64(0)
    return traits[term + distance, trait]


@kernel
def _hash_clues(traits: np.ndarray, follows: np.ndarray, clues: np.ndarray) -> np.ndarray:
    rows = np.empty((len(traits), len(clues)), np.int32)
    for term in range(len(traits)):
        for clue in range(len(clues)):
            state = extend_hash(SEED, clue)
            for part in (0, 2):
                trait = _read_trait(traits, follows, term, clues[clue, part], clues[clue, part + 1])
                state = extend_hash(state, trait)
            rows[term, clue] = state >> np.uint64(64 - CLUE_BITS)
    return rows
