"""Amounts, dates, times, identifiers and contractions, each in one canonical spelling."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ...text.lexicon import Lexicon, index_spellings
from .grammar import compile_grammar


def add_up(words: list[str], lexicon: Lexicon) -> Iterator[int]:
    """The numbers that the words spell: "twenty one" is one number, "one two" is two."""
    # The parts of the number so far, such as [2000, 300, 20]. Each ends before the next starts.
    parts: list[int] = []
    steps: list[int] = []  # for each part, the size that later ones must stay below
    for word in words:
        if word in lexicon.multipliers:
            step, count = lexicon.multipliers[word], 0
            while parts and parts[-1] < step:
                count += parts.pop()
                steps.pop()
            value = (count or 1) * step
        elif word in lexicon.numbers:
            value = lexicon.numbers[word]
            step = 100 if value >= 100 else 10 if value >= 20 else 0
        else:
            continue
        if parts and not 0 < value < steps[-1]:
            yield sum(parts)
            parts, steps = [], []
        parts.append(value)
        steps.append(step)
    yield sum(parts)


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

    def read_at(self, text: str, start: int) -> tuple[int, list[Term]]:
        """The end and the terms of the phrase that starts there. No terms if none does."""
        match = self._pattern.match(text, start)
        return (match.end(), self._read(match)) if match else (start, [])

    def _read(self, match: re.Match[str]) -> list[Term]:
        return getattr(self, f"_read_{match.lastgroup}")(match)

    def _rewrite(self, phrase: str) -> tuple[Rewrite, ...]:
        return tuple(
            Rewrite(match.start(), match.end(), text, kind)
            for match in self._pattern.finditer(phrase)
            for text, kind in self._read(match)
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
            values = list(map(str, add_up(re.split(r"[\s-]", match["spelled"]), self.lexicon)))
        else:
            values = [self._spell_digits(match)]
        if match["ordinal"] or match["spelled_ordinal"]:
            values[-1] += "th"
        if match["minus"] or match["late_minus"]:
            values[0] = f"-{values[0]}"
        units = dict.fromkeys(self._units[name] for name in match.group("currency", "unit") if name)
        return [(value, NUMBER) for value in values] + [(unit, UNIT) for unit in units]

    def _spell_digits(self, match: re.Match[str]) -> str:
        whole = match["whole"] or re.sub(r"\D", "", match["grouped"] or "0")
        fraction = match["fraction"] or ""
        factor = self.lexicon.multipliers.get(match["multiplier"])
        factor = factor or self.lexicon.money_multipliers.get(match["money_multiplier"])
        if factor:
            return f"{(Decimal(f'{whole}.{fraction}') * factor).normalize():f}"
        # Version 3.10 is not version 3.1, and 5.000 may be five thousand.
        if len(fraction) != 3 and (match["currency"] or match["unit"] or not fraction.strip("0")):
            fraction = fraction.rstrip("0")
        is_list = not (match["currency"] or match["unit"]) and match["point"] == ","
        point = "," if is_list and "," in self.lexicon.thousands_separators else "."
        return f"{whole}{point}{fraction}" if fraction else whole

    def _read_initials(self, match: re.Match[str]) -> list[Term]:
        return [(match[0].replace(".", ""), WORD)]

    def _read_code(self, match: re.Match[str]) -> list[Term]:
        is_address = "@" in match[0] or "/" in match[0]
        return [(match[0] if is_address else _LETTER_DIGIT_HYPHEN.sub("", match[0]), CODE)]

    def _read_marked_name(self, match: re.Match[str]) -> list[Term]:
        return [(match[0], CODE)]

    _read_symbol = _read_marked_name

    def _read_replacement(self, match: re.Match[str]) -> list[Term]:
        words = self.lexicon.replacements[match[0]].split()
        return [(word, DATE if word[0].isdigit() else WORD) for word in words]

    def _read_contraction(self, match: re.Match[str]) -> list[Term]:
        words = [match["host"], self.lexicon.contractions[match["clitic"]]]
        return [(word, WORD) for word in words if word]
