"""Candidate phrases: runs of modifiers and nouns that end in a noun, and runs of verbs."""

import numpy as np

from ...core.compiled import helper, kernel
from ...tables.hashes import MISSING, SEED, extend_hash, get_value, make_map, set_value
from ...tables.terms import DIGIT, IDEOGRAPH, Terms, hash_span
from .roles import BREAK, MODIFIER, NOUN, VERB

# The columns of the candidates.
TEXT, FIRST, STOP, COUNT, HEAD = range(5)
# Longer terms are hashes, keys and the like.
MAX_TERM_LENGTH = 60


@helper
def count_words(terms: Terms, first: int, stop: int) -> float:
    """Two ideographs count as one word."""
    count = 0.0
    for term in range(first, stop):
        start, end = terms.spans[term, 0], terms.spans[term, 1]
        count += (end - start) / 2 if terms.kinds[start] == IDEOGRAPH else 1.0
    return count


@helper
def _get_role(terms: Terms, roles: np.ndarray, term: int) -> int:
    start, end = terms.spans[term, 0], terms.spans[term, 1]
    return roles[term] if terms.kinds[start] >= DIGIT and end - start <= MAX_TERM_LENGTH else BREAK


@helper
def _find_end(
    terms: Terms, roles: np.ndarray, stops: np.ndarray, first: int, max_words: int, binds: bool
) -> int:
    """The term after the longest phrase that starts here."""
    stop, after_noun = first + 1, first + 1 if roles[first] == NOUN else 0
    while stop < len(roles) and terms.follows[stop] and not stops[stop]:
        role = _get_role(terms, roles, stop)
        if role == BREAK or (role == VERB) != (roles[first] == VERB):
            break
        if count_words(terms, first, stop + 1) > max_words:
            is_bound = binds and role == NOUN and _is_bare_number(terms, stop, stop + 1)
            if is_bound and stop - first > 1:
                return stop - 1
            break
        stop += 1
        if role == NOUN:
            after_noun = stop
    return after_noun or stop


@helper
def _is_bare_number(terms: Terms, first: int, stop: int) -> bool:
    for position in range(terms.spans[first, 0], terms.spans[stop - 1, 1]):
        if terms.kinds[position] > DIGIT:
            return False
    return True


@kernel
def find_candidates(
    terms: Terms, roles: np.ndarray, stops: np.ndarray, max_words: int, verbs: bool, binds: bool
) -> np.ndarray:
    """Each text's distinct phrases, at their first place. HEAD is the last term's role.

    `stops` has the end of each phrase that is already settled, at its first term.
    With `binds`, a long run is not cut between a name and its number.
    Without `verbs`, phrases that lack a noun are kept only for a text that has no other.
    """
    found, count = np.empty((len(roles), HEAD + 1), np.int64), 0
    seen = make_map(len(roles))
    for text in range(len(terms.bounds) - 1):
        first, text_first, has_noun = terms.bounds[text], count, False
        while first < terms.bounds[text + 1]:
            if not stops[first] and _get_role(terms, roles, first) == BREAK:
                first += 1
                continue
            stop = stops[first] or _find_end(terms, roles, stops, first, max_words, binds)
            key = extend_hash(SEED, text)
            for term in range(first, stop):
                form = hash_span(terms.codes, terms.spans[term, 0], terms.spans[term, 1])
                key = extend_hash(key, form)
            earlier = get_value(seen, key)
            if earlier != MISSING:
                found[earlier, COUNT] += 1
                found[earlier, HEAD] = max(found[earlier, HEAD], roles[stop - 1])
            elif not _is_bare_number(terms, first, stop):
                set_value(seen, key, count)
                found[count, TEXT], found[count, FIRST], found[count, STOP] = text, first, stop
                found[count, COUNT], found[count, HEAD] = 1, roles[stop - 1]
                count += 1
            first = stop
        for row in range(text_first, count):
            has_noun |= found[row, HEAD] > MODIFIER
        if has_noun and not verbs:
            last, count = count, text_first
            for row in range(text_first, last):
                if found[row, HEAD] == NOUN:
                    for column in range(HEAD + 1):
                        found[count, column] = found[row, column]
                    count += 1
    return found[:count]
