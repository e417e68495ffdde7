"""Roles that a word's spelling and neighbours settle, where taggers and the role model slip."""

import numpy as np

from ...tables.terms import DIGIT, UPPER
from .roles import BREAK, MODIFIER, NOUN, UNIT_SIGNS, VERB
from .spelling import Spelling
from .word_classes import Word


def mend_roles(words: Spelling, roles: np.ndarray) -> None:
    """Change the roles in place. Each step reads those that the steps before it left."""
    roles[words.is_in(Word.VAGUE) & (roles == MODIFIER) & ~words.after(roles >= MODIFIER)] = BREAK
    for mend in (_mend_names, _mend_activities, _mend_letters, _mend_numbers, _mend_verbs):
        mend(words, roles)


def _mend_names(words: Spelling, roles: np.ndarray) -> None:
    """As in "WHO", "IT team", "IL-6", "macOS" and "Qt", but not shouts or headlines."""
    is_loud_stop = words.is_stop & (words.first == UPPER) & (words.lengths > 1)
    # Only the first word of a sentence has a capital that says nothing.
    is_name = words.after(~is_loud_stop & (words.first >= DIGIT)) & (words.capitals > 0)
    is_name |= (words.capitals > 1) & (words.small == 0)
    is_name &= ~words.is_shouted & ((roles != MODIFIER) | ~words.before(roles >= MODIFIER))
    is_name |= (words.capitals > (words.first == UPPER)) & (words.small > 0) & (roles < MODIFIER)
    is_name &= ~words.is_stop & ~words.ends_in("ly") & (words.lengths > 1)
    roles[words.is_code] = np.maximum(roles[words.is_code], MODIFIER)
    is_code = words.is_code & ((words.first != DIGIT) | (words.capitals > 0))
    roles[words.is_stop_name | is_name | is_code] = NOUN


def _mend_activities(words: Spelling, roles: np.ndarray) -> None:
    """As in "free parking" and "pay for parking", but not "I am parking" or "parking the car"."""
    has_subject = words.after(words.is_in(Word.AUXILIARY) | words.is_in(Word.FAILURE))
    has_object = words.before(words.is_in(Word.DETERMINER) | (roles == MODIFIER))
    is_noun = words.is_in(Word.ACTIVITY) | (
        words.ends_in("ing") & ~words.is_stop & words.after(words.is_in(Word.ARTICLE))
    )
    roles[is_noun & ~has_subject & ~has_object & (roles < MODIFIER)] = NOUN


def _mend_letters(words: Spelling, roles: np.ndarray) -> None:
    """As in "vitamin A" and "type I diabetes", but not "type a word" or "the plan I chose"."""
    is_letter = (words.lengths == 1) & (words.small + words.capitals == 1)
    if not is_letter.any():
        return
    is_labelled = words.after(words.is_in(Word.LABEL))
    is_capital, is_i = words.capitals == 1, words.ends_in("i")
    leads_to_verb = words.before((roles == VERB) | words.is_stop)
    is_own = np.where(
        words.is_stop,
        (is_labelled & is_capital & ~(is_i & leads_to_verb))
        | (words.after(roles == NOUN) & is_capital & ~is_i & ~words.before(words.first == UPPER))
        | words.after(words.is_in(Word.LETTERED)),
        is_labelled | (words.after(roles == NOUN) & is_capital),
    )
    is_named = is_letter & is_own
    roles[is_named | words.before(is_named)] = NOUN


def _mend_numbers(words: Spelling, roles: np.ndarray) -> None:
    """As in "Windows 10 update" and "256 GB case", but not "gave the bank 20 euros"."""
    if not words.is_number.any():
        return
    openings = words.terms.codes[words.terms.spans[:, 0]]
    is_unit = words.is_in(Word.COUNTED) | np.isin(openings, UNIT_SIGNS)
    is_number = words.is_number & ~words.before(is_unit)
    is_labelled = is_number & words.after(words.is_in(Word.LABEL))
    is_name = (roles == NOUN) & ((words.capitals > 0) | words.is_code)
    names_noun = words.before(roles >= MODIFIER) & (
        words.after(is_name) | (words.after(roles == NOUN) & ~words.before(words.ends_in("s")))
    )
    roles[is_labelled | words.before(is_labelled) | (is_number & names_noun)] = NOUN
    is_measured = is_number & words.before(words.is_in(Word.MEASURE))
    roles[is_measured], roles[words.after(is_measured)] = MODIFIER, NOUN


def _mend_verbs(words: Spelling, roles: np.ndarray) -> None:
    """As in "Omega-3 lowers blood pressure", which has two phrases."""
    has_object = words.before((roles >= MODIFIER) | words.is_in(Word.DETERMINER))
    is_verb = words.is_in(Word.VERB) | (words.is_in(Word.TRANSITIVE) & has_object)
    roles[is_verb & words.after(roles == NOUN)] = VERB
