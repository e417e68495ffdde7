"""Amounts, dates, times, identifiers and contractions, each in one canonical spelling."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from .grammar import compile_grammar
from .lexicon import Lexicon, index_spellings

WORD, NUMBER, DATE, UNIT, CODE, NEGATION = range(6)
KIND_NAMES = ("word", "number", "date", "unit", "identifier", "negation")

CACHED_PHRASES = 20_000
MAX_CACHED_LENGTH = 64

_LETTER_DIGIT_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=\d)|(?<=\d)-(?=[^\W\d])")

Term = tuple[str, int]


class Rewrite(NamedTuple):
    start: int
    end: int
    text: str
    kind: int


class Rewriter:
    """Reads short lower-case phrases, such as "$1,000" or "may 3rd, 2024"."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._pattern = compile_grammar(lexicon)
        self._months = index_spellings(lexicon.months)
        self._month_names = dict(enumerate(dict.fromkeys(self._months.values()), 1))
        self._units = index_spellings(lexicon.currencies + lexicon.units)
        self._rewrite_cached = lru_cache(CACHED_PHRASES)(self._rewrite)

    def __call__(self, phrase: str) -> tuple[Rewrite, ...]:
        return (self._rewrite if len(phrase) > MAX_CACHED_LENGTH else self._rewrite_cached)(phrase)

    def _rewrite(self, phrase: str) -> tuple[Rewrite, ...]:
        return tuple(
            Rewrite(match.start(), match.end(), text, kind)
            for match in self._pattern.finditer(phrase)
            for text, kind in getattr(self, f"_read_{match.lastgroup}")(match)
        )

    def _read_iso_date(self, match: re.Match[str]) -> list[Term]:
        return self._spell_date(match, int(match["day1"]), int(match["month1"]), match["year1"])

    def _read_digit_date(self, match: re.Match[str]) -> list[Term]:
        left, right = int(match["left"]), int(match["right"])
        if match["mark"] == "." or left > 12 or left == right:
            return self._spell_date(match, left, right, match["year2"])
        if right > 12:
            return self._spell_date(match, right, left, match["year2"])
        return [(f"{left}/{right}/{match['year2']}", DATE)]  # Either order may be meant.

    def _spell_date(self, match: re.Match[str], day: int, month: int, year: str) -> list[Term]:
        if not (1 <= month <= 12 and 1 <= day <= 31):
            return self._read_code(match)
        return [(str(day), DATE), (self._month_names.get(month, str(month)), DATE), (year, DATE)]

    def _read_named_date(self, match: re.Match[str]) -> list[Term]:
        day, month = match["day3"] or match["day4"], match["month3"] or match["month4"]
        parts = [str(int(day)), self._months[month], match["year3"]]
        return [(part, DATE) for part in parts if part]

    def _read_time(self, match: re.Match[str]) -> list[Term]:
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"] == "p" else 0)
        return [(f"{hour}:{match['minute1'] or match['minute2'] or '00'}", DATE)]

    def _read_amount(self, match: re.Match[str]) -> list[Term]:
        if match["spelled"]:
            values = list(map(str, self._add_up(re.split(r"[\s-]", match["spelled"]))))
        else:
            values = [self._spell_digits(match)]
        if match["minus"]:
            values[0] = f"-{values[0]}"
        units = dict.fromkeys(self._units[name] for name in match.group("currency", "unit") if name)
        return [(value, NUMBER) for value in values] + [(unit, UNIT) for unit in units]

    def _spell_digits(self, match: re.Match[str]) -> str:
        whole = match["whole"] or re.sub(r"\D", "", match["grouped"])
        fraction = match["fraction"] or ""
        factor = self.lexicon.multipliers.get(match["multiplier"])
        factor = factor or self.lexicon.money_multipliers.get(match["money_multiplier"])
        if factor:
            return f"{(Decimal(f'{whole}.{fraction}') * factor).normalize():f}"
        # Version 3.10 is not version 3.1, so only quantities lose their last zeros.
        if match["currency"] or match["unit"] or not fraction.strip("0"):
            fraction = fraction.rstrip("0")
        return f"{whole}.{fraction}" if fraction else whole

    def _add_up(self, words: list[str]) -> Iterator[int]:
        """The numbers that the words spell: "twenty one" is one number, "one two" is two."""
        total, group, room = 0, 0, None
        for word in words:
            if word in self.lexicon.multipliers:
                room = self.lexicon.multipliers[word]
                group = (group or 1) * room
                if room >= 1000:
                    total, group = total + group, 0
            elif word in self.lexicon.numbers:
                value = self.lexicon.numbers[word]
                if room is not None and not 0 < value < room:
                    yield total + group
                    total = group = 0
                group += value
                room = 100 if value >= 100 else 10 if value >= 20 else 0
        yield total + group

    def _read_initials(self, match: re.Match[str]) -> list[Term]:
        return [(match[0].replace(".", ""), WORD)]

    def _read_code(self, match: re.Match[str]) -> list[Term]:
        return [(_LETTER_DIGIT_HYPHEN.sub("", match[0]), CODE)]

    def _read_marked_name(self, match: re.Match[str]) -> list[Term]:
        return [(match[0], CODE)]

    def _read_replacement(self, match: re.Match[str]) -> list[Term]:
        words = self.lexicon.replacements[match[0]].split()
        return [(word, DATE if word[0].isdigit() else WORD) for word in words]

    def _read_contraction(self, match: re.Match[str]) -> list[Term]:
        words = [match["host"], self.lexicon.contractions[match["clitic"]]]
        return [(word, WORD) for word in words if word]
