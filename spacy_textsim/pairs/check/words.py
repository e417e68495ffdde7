"""How two unequal words are related: as a typo, a form, a synonym, or a dangerous look-alike."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from os.path import commonprefix

from spacy.util import get_lang_class

from ...tables.characters import to_codes
from ...tables.frequencies import load_wordfreq_if_any
from ...text.lexicon import Lexicon
from ...text.words import find_lemma, is_in_dictionary
from ..alignment.relations import count_edits
from .usage import Usage

# Shares of all words in running text.
COMMON_FREQUENCY, FAMILIAR_FREQUENCY = 3e-6, 3e-7
# A typo is at least this much rarer than the word that was meant.
MIN_TYPO_RARITY = 25
MIN_LENGTH_FOR_TWO_EDITS = 8
MIN_STEM_LENGTH, MIN_RESPELT_LENGTH = 4, 5
# At the two ends of two words. So many make them look alike, however long they are.
MIN_SHARED_LETTERS = 6


def _index_lines(lines: Iterable[str]) -> dict[str, set[int]]:
    numbers = defaultdict(set)
    for number, line in enumerate(lines):
        for word in line.split():
            numbers[word].add(number)
    return dict(numbers)


class Vocabulary:
    """Takes words in lower case. The dictionary and the frequencies are read on first use."""

    def __init__(self, lang: str, lexicon: Lexicon, usage: Usage) -> None:
        self.lang, self.usage = lang, usage
        self._synonyms = _index_lines(lexicon.synonyms)
        self._stand_ins = _index_lines(usage.stand_ins)
        self._rivals = _index_lines([*usage.rivals, *usage.small_words])
        self._classes = _index_lines(
            [*lexicon.classes, " ".join(lexicon.units + lexicon.currencies)]
        )
        sides = [line.split("|") for line in lexicon.opposites]
        self._lefts, self._rights = (_index_lines(line[at] for line in sides) for at in (0, 1))

    @cached_property
    def function_words(self) -> frozenset[str]:
        return self.usage.function_words | get_lang_class(self.lang).Defaults.stop_words

    def get_frequency(self, word: str) -> float:
        return load_wordfreq_if_any(self.lang).get(word.casefold(), 0.0)

    def is_word(self, word: str) -> bool:
        is_listed = is_in_dictionary(word, self.lang)
        return self.get_frequency(word) > 0 if is_listed is None else is_listed

    def is_name(self, word: str) -> bool:
        """The dictionary has it only with a capital."""
        from simplemma import lemmatize

        return bool(is_in_dictionary(word, self.lang)) and lemmatize(word, self.lang).istitle()

    def is_familiar(self, word: str) -> bool:
        return self.get_frequency(word) >= FAMILIAR_FREQUENCY

    def are_stand_ins(self, one: str, other: str) -> bool:
        return not self._stand_ins.get(one, set()).isdisjoint(self._stand_ins.get(other, ()))

    def are_forms(self, one: str, other: str) -> bool:
        """Of one word. The dictionary has some, such as "playing", as words of their own."""
        lemma, other_lemma = find_lemma(one, self.lang), find_lemma(other, self.lang)
        ending = self.usage.gerund_ending
        return lemma == other_lemma or ending in (
            one.removeprefix(other_lemma.rstrip("e")),
            other.removeprefix(lemma.rstrip("e")),
        )

    def are_derived(self, one: str, other: str) -> bool:
        shorter, longer = sorted((one, other), key=len)
        ending = longer.removeprefix(shorter) if len(shorter) >= MIN_STEM_LENGTH else ""
        return ending in self.usage.derivations and self.is_word(shorter) and self.is_word(longer)

    def are_spelt_alike(self, one: str, other: str) -> bool:
        """Vectors made of word pieces, and so the scorer, take such words for one another."""
        lemmas = find_lemma(one, self.lang), find_lemma(other, self.lang)
        return _look_alike(*lemmas) or _look_alike(one, other)

    def are_synonyms(self, one: str, other: str) -> bool:
        if _look_alike(one, other):  # "Droves" is not "drives", though "drove" is "drive".
            return not self._synonyms.get(one, set()).isdisjoint(self._synonyms.get(other, ()))
        return self._share(one, self._synonyms, other, self._synonyms) and not self._share(
            one, self._rivals, other, self._rivals
        )

    def are_confusable(self, one: str, other: str) -> bool:
        """Spelt alike, though neither is made from the other."""
        return self.are_spelt_alike(one, other) and not (
            self.are_forms(one, other) or self.are_derived(one, other)
        )

    def are_rivals(self, one: str, other: str) -> bool:
        lists = [(self._lefts, self._rights), (self._rights, self._lefts)]
        lists += [(self._classes, self._classes), (self._rivals, self._rivals)]
        return any(self._share(one, left, other, right) for left, right in lists)

    def differ_in_accents(self, one: str, other: str) -> bool:
        """Outside English, an accent makes another letter."""
        return self.lang == "en" and (one == _strip_accents(other) or other == _strip_accents(one))

    def are_spellings(self, one: str, other: str) -> bool:
        """Of one word: "colour" and "color", "café" and "cafe"."""
        if self.differ_in_accents(one, other):
            return not self.usage.loanwords.isdisjoint((one, other))
        if one[0] != other[0]:
            return False
        for pattern, replacement in self.usage.spellings.items():
            if min(len(one), len(other)) >= MIN_RESPELT_LENGTH or pattern.isalpha():
                one, other = (re.sub(pattern, replacement, word) for word in (one, other))
        return one == other

    def is_typo(self, slip: str, meant: str) -> bool:
        """Whether a non-word is one or two edits from a common word."""
        allowed = 1 if len(meant) < MIN_LENGTH_FOR_TWO_EDITS else 2
        if abs(len(slip) - len(meant)) > allowed or len(set(slip) ^ set(meant)) > 2 * allowed:
            return False
        # An added prefix or suffix coins a word, as in "unsynced" and "systemd".
        is_coined = meant in slip and len(slip) > len(meant) and set(slip) != set(meant)
        is_too_short = min(len(slip), len(meant)) < 4 and sorted(slip) != sorted(meant)
        if is_coined or is_too_short or len(meant) < 3 or self.is_word(slip):
            return False
        if slip.isascii() != meant.isascii() or self.is_name(meant):
            return False
        least = max(COMMON_FREQUENCY, MIN_TYPO_RARITY * self.get_frequency(slip))
        if self.get_frequency(meant) < least or not self.is_word(meant):
            return False
        edits = count_edits(to_codes(slip), to_codes(meant))
        return edits <= (allowed if slip[:2] == meant[:2] else 1)

    def _share(
        self, one: str, lines: dict[str, set[int]], other: str, other_lines: dict[str, set[int]]
    ) -> bool:
        own, theirs = (
            index.get(word, set()) | index.get(find_lemma(word, self.lang), set())
            for word, index in ((one, lines), (other, other_lines))
        )
        return not own.isdisjoint(theirs)


def _look_alike(one: str, other: str) -> bool:
    shared = len(commonprefix([one, other])) + len(commonprefix([one[::-1], other[::-1]]))
    shortest = min(len(one), len(other))
    is_close = shared >= min(0.6 * shortest, MIN_SHARED_LETTERS)
    return one == other or (shortest > 1 and (is_close or sorted(one) == sorted(other)))


def _strip_accents(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
