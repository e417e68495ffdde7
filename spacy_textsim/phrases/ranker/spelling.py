"""How each term is written, as masks that rules can combine."""

import numpy as np

from ...tables.terms import DIGIT, LOWER, UPPER, Terms
from .clues import FORM, describe_terms
from .word_classes import Word, classify_forms


class Spelling:
    """Each attribute has an entry for each term."""

    def __init__(self, terms: Terms, lang: str) -> None:
        self.terms, self.traits = terms, describe_terms(terms.codes, terms.kinds, terms.spans)
        self.classes = classify_forms(self.traits[:, FORM].copy(), lang)
        starts, ends = terms.spans.T
        self.lengths, self.first = ends - starts, terms.kinds[starts]
        self.digits, self.small, self.capitals = map(self._count, (DIGIT, LOWER, UPPER))
        self.is_number = (self.digits > 0) & (self.small + self.capitals == 0)
        self.is_code = (self.digits > 0) & ~self.is_number
        self.is_stop = self.is_in(Word.STOP | Word.NEGATION)
        is_capitals = (self.capitals > 1) & (self.small == 0)
        lead = np.append(0, np.cumsum(self.capitals - self.small))[terms.bounds]
        is_loud = is_capitals & (self.is_stop | np.repeat(np.diff(lead) > 0, np.diff(terms.bounds)))
        self.is_shouted = self.after(is_loud) | self.before(is_loud)
        # "WHO", and "the it team" too.
        is_named = (is_capitals & ~self.is_shouted) | self.after(self.is_in(Word.ARTICLE))
        self.is_stop_name = self.is_in(Word.NAME) & is_named
        # Only English lists all its words that part phrases, save the adverbs in "ly".
        is_wording = (self.first > DIGIT) & (self.lengths > 1) & ~self.ends_in("ly")
        self.is_content = is_wording & (self.classes == 0) & (lang == "en")

    def _count(self, kind: int) -> np.ndarray:
        totals = np.append(0, np.cumsum(self.terms.kinds == kind, dtype=np.int32))
        return totals[self.terms.spans[:, 1]] - totals[self.terms.spans[:, 0]]

    def is_in(self, classes: int) -> np.ndarray:
        return self.classes & int(classes) > 0  # NumPy is slow to read an enum.

    def ends_in(self, ending: str) -> np.ndarray:
        found = self.lengths >= len(ending)
        for back, letter in enumerate(reversed(ending), 1):
            codes = self.terms.codes.take(self.terms.spans[:, 1] - back, mode="clip")
            found &= codes == ord(letter)
        return found

    def after(self, marks: np.ndarray) -> np.ndarray:
        """Whether the term comes right after a marked one."""
        found = self.terms.follows.copy()
        found[1:] &= marks[:-1]
        return found

    def before(self, marks: np.ndarray) -> np.ndarray:
        found = np.zeros(len(marks), bool)
        found[:-1] = marks[1:] & self.terms.follows[1:]
        return found
