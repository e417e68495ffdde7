"""The phrases that have several spellings, as one regular expression."""

import re
from collections.abc import Iterable

from ...text.lexicon import Lexicon, index_spellings

_ALNUM = r"[^\W_]"
_MINUS = "[-−–]"
# Punctuation that says something: "!=", an operator between numbers, a face, a rating in stars.
_SYMBOL = r"!==?|(?<=\d\s)[*/-](?=\s\d)|(?<=\d)\*(?=\d)|[:;]-?[()](?!\S)|(?<!\S)\*{2,}(?!\S)"
_END = rf"(?!{_ALNUM}|[.,:/_-]\d)"


def _any_of(words: Iterable[str]) -> str:
    return (
        "(?:"
        + ("|".join(map(re.escape, sorted(sorted(words), key=len, reverse=True))) or "(?!)")
        + ")"
    )


def compile_grammar(lexicon: Lexicon) -> re.Pattern[str]:
    """One named group for each `Rewriter._read_NAME`. The first that matches is read."""
    month = _any_of(index_spellings(lexicon.months))
    currency = _any_of(index_spellings(lexicon.currencies))
    unit = _any_of(index_spellings(lexicon.currencies + lexicon.units))
    ordinal = _any_of(lexicon.ordinal_endings.split())
    glue = rf"(?:{_any_of(lexicon.glue.split())}\s)?"
    long_multipliers = [word for word in lexicon.multipliers if len(word) > 3]
    cardinal = _any_of({*lexicon.numbers, *long_multipliers} - set(lexicon.ordinals.split()))
    spelled = (
        rf"(?:{_any_of(long_multipliers)}\s{glue}|{cardinal}[\s-](?!{unit}\b))*"
        rf"(?:{cardinal}|(?P<spelled_ordinal>{_any_of(lexicon.ordinals.split())}))"
    )
    multiplier = _any_of(lexicon.multipliers)
    thousands = _any_of(lexicon.thousands_separators)
    patterns = {
        "iso_date": r"(?P<year1>\d{4})[-/](?P<month1>\d\d?)[-/](?P<day1>\d\d?)",
        "digit_date": r"(?P<left>\d\d?)(?P<mark>[./-])(?P<right>\d\d?)(?P=mark)(?P<year2>\d{4})",
        "named_date": rf"(?:(?P<day3>\d\d?){ordinal}?\s{glue}(?P<month3>{month})"
        rf"|(?P<month4>{month})\.?\s{glue}(?P<day4>\d\d?){ordinal}?)(?:\.?,?\s(?P<year3>\d{{4}}))?",
        "time": r"(?P<hour>\d\d?)(?:(?:[:.](?P<minute1>\d\d))?\s?(?P<half>[ap])\.?m"
        r"|:(?P<minute2>\d\d))",
        "amount": rf"(?P<minus>(?<![-–)]){_MINUS})?"
        rf"(?:(?P<currency>{currency})\s?(?P<late_minus>{_MINUS})?)??"
        rf"(?:(?:(?P<grouped>\d{{1,3}}(?:{thousands}\d{{3}})+)|(?P<whole>\d+)|(?<!\.)(?=\.\d))"
        rf"(?:(?P<point>[.,])(?P<fraction>\d+))?"
        rf"(?:(?P<ordinal>{ordinal})|\s?(?P<multiplier>{multiplier})(?!{_ALNUM})"
        rf"|(?(currency)(?P<money_multiplier>{_any_of(lexicon.money_multipliers)})\b|(?!)))?"
        rf"|(?P<spelled>{spelled}))(?:[\s-]?(?P<unit>{unit}))?",
        "initials": r"(?:[^\W\d_]\.)+[^\W\d_]",
        "code": rf"(?=[\w.:/+-]{{0,64}}[\d@]){_ALNUM}+(?:[-_.,:/@]{_ALNUM}+)*",
        "marked_name": rf"{_ALNUM}+[#+]+|[^\W\d_]{{1,2}}-(?!-)",
        "replacement": _any_of(lexicon.replacements),
        "contraction": rf"(?P<host>{_ALNUM}*?)(?P<clitic>{_any_of(lexicon.contractions)})",
    }
    alternatives = "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items())
    return re.compile(rf"(?<!{_ALNUM})(?:{alternatives}){_END}|(?P<symbol>{_SYMBOL})")
