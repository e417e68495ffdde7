"""A negation stays in one phrase with what it denies: "card not working", "can't log in"."""

import re

import numpy as np

from ...tables.terms import DIGIT, Terms
from .candidates import MAX_TERM_LENGTH
from .roles import NOUN, VERB
from .word_classes import Word

# The patterns read a letter for each term. That of its role is w, v, m or n, unless it is in one of
# these classes, where a later one wins. Other stop words, signs and the ends of lines are dots.
_LETTERS = {
    Word.COUNTED: "c",
    Word.IDLE: "k",
    Word.ALTERNATIVE: "o",
    Word.PREPOSITION: "i",
    Word.PARTICLE: "p",
    Word.DETERMINER: "d",
    Word.LIGHT_VERB: "g",
    Word.AUXILIARY: "a",
    Word.INFINITIVE: "t",
    Word.FAILURE: "f",
    Word.NEGATION: "x",
}
_DENIAL = re.compile(
    r"""(?P<core> (?: x | f(?=[tv]) )
            (?: [xagtid]{0,5} (?: (?P<idle>k) | [mn]{0,5}n | [vmwgcf] ) | (?=\.) )
            (?: p | i(?![dmn]) )? )
        (?: d{0,2} [mn]{0,5}n )?
        (?P<more> (?: t?v p? | (?<=n)m ) (?![dmn]) | o d? (?:[mn]{0,5}n | [vm]) )?""",
    re.VERBOSE,
)
_SUBJECT = re.compile(r"(?<![mn])[mn]*n(?:[ag]{0,3}|v)$")
_SUBJECT_REACH = 12


def join_negations(
    terms: Terms, roles: np.ndarray, classes: np.ndarray, is_barred: np.ndarray, max_words: int
) -> np.ndarray:
    """For each term, the end of the negated phrase that starts there, else 0.

    The last term of each gets the role that the whole phrase has.
    """
    stops, taken = np.zeros(len(roles), np.int64), 0
    if not (classes & (Word.NEGATION | Word.FAILURE)).any():
        return stops
    letters, term_at = _spell(terms, roles, classes, is_barred)
    for denial in _DENIAL.finditer(letters):
        start, core_end = denial.span("core")
        subject = _SUBJECT.search(letters, max(taken, start - _SUBJECT_REACH), start)
        if classes[term_at[start]] & Word.PREPOSITION:
            subject = None
        starts, ends = [start], [core_end]
        # "don't have" says nothing by itself.
        is_idle = denial["idle"] or (not subject and denial[0].endswith("g"))
        if not is_idle:
            starts = [subject.start(), start] if subject else starts
            ends = [denial.end(), denial.end() - len(denial["more"] or ""), core_end]
        fitting = [(a, b) for b in ends for a in starts if 1 < b - a <= max_words]
        if fitting:
            first, stop = term_at[fitting[0][0]], term_at[fitting[0][1] - 1] + 1
            stops[first], taken = stop, fitting[0][1]
            roles[stop - 1] = VERB if is_idle else NOUN
    return stops


def _spell(
    terms: Terms, roles: np.ndarray, classes: np.ndarray, is_barred: np.ndarray
) -> tuple[str, np.ndarray]:
    """The letters, and each one's term."""
    starts, ends = terms.spans.T
    letters = np.frombuffer(b"wvmn", np.uint8)[roles]
    letters[(letters == ord("w")) & (classes & Word.STOP > 0)] = ord(".")
    # "IT" and the "A" of "vitamin A" have become nouns.
    is_name = (roles == NOUN) & (classes & (Word.STOP | Word.NEGATION) == Word.STOP)
    listed = np.flatnonzero((classes > Word.STOP) & ~is_name)
    listed_classes = classes[listed]
    for word_class, letter in _LETTERS.items():
        letters[listed[listed_classes & word_class.value > 0]] = ord(letter)
    is_number = (terms.kinds[starts] == DIGIT) & (letters == ord("w"))
    is_sign = (terms.kinds[starts] < DIGIT) | (ends - starts > MAX_TERM_LENGTH)
    letters[is_barred | is_number | is_sign] = ord(".")
    breaks = np.append(np.flatnonzero(~terms.follows), len(roles))
    spelled = np.insert(letters, breaks, ord(".")).tobytes().decode()
    return spelled, np.insert(np.arange(len(roles)), breaks, 0)
