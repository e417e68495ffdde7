"""A text as the check reads it. Each character is in a token, or known to carry nothing."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ...tables.characters import HAN
from ...text.lexicon import Lexicon, index_spellings
from ..alignment import rewriter as rewriting
from .courtesies import CourtesyFinder
from .usage import Usage

# A token's kind is also the kind of a difference in it.
WORD, CODE, NUMBER, DATE, SIGN = "wording", "identifier", "number", "date", "sign"
NEGATION, SMALL, COURTESY, REQUEST = "negation", "small", "courtesy", "request"
# What comes before a token.
NO_PAUSE, COMMA, SENTENCE = range(3)

CACHED_WORDS = 1 << 15
MAX_CACHED_LENGTH = 32

_ALNUM, _LETTER = r"[^\W_]", r"[^\W\d_]"
_TOKEN = re.compile(
    rf"""[ \t]*(?:
      (?P<word>(?:[^\W_{HAN}][\u0300-\u036f]*)+|[{HAN}])
    | (?P<face>[:;=]-?[()](?!\S))
    | (?P<stop>(?!(?<!\S)\.\.(?!\S))[.!?…]{{1,40}}(?=["'`)\]]*(?!\S))|[\n\r。！？]
        |(?<=[a-z]{{2}})\.(?=[A-Z][a-z])|(?<=[A-Za-z]{{2}})[!?](?=[A-Z]))
    | (?P<comma>(?<!\d),|,(?!\d)|[;:](?=["']?(?!\S))|[，、；：…]|—(?!\d)|\.{{3,}})
    | (?P<dash>(?<!\S)(?:(?<!\d\s)(?<!\b\w\s)-+(?=[ ]\S)|-+(?=[ ](?!\d)\w\w)|--+(?!\S|\s\d)))
    | (?P<bracket>(?<!{_ALNUM})[(\[]|[)\]（）])
    | (?P<possessive>(?<=[a-zA-Z][sS])'(?!\S))
    | (?P<quote>["'`„«»])
    | (?P<idle>[\s\u200b\u00ad\ufe0f\ufeff]|(?<={_LETTER})(?<!\d[eE])-(?={_ALNUM})
        |(?<=\d)-(?={_LETTER}))
    | (?P<sign>(?<!\S)--(?!\S)|\S))""",
    re.VERBOSE,
)
_PLAIN = str.maketrans("’‘“”‐‑–−\u00a0", "''\"\"---- ")
_FORMULA = re.compile(r"[=<>*^|+{}]|&&|\s/\s")
_PROGRAM = re.compile(r"\s[=!]?=\s|[{}]|\w\(\w+[,)]")
_PATH_SIGNS = frozenset("/\\*.~-")
_INSIDE_CODE = re.compile(rf"(?<={_ALNUM}[-./:_,@])")
_YEAR = re.compile(r"\s,\s(\d{4})\b")
_LABEL_NUMBER = re.compile(r"\d{1,3}")  # "12 a" may be a flat or a current; "2024 a" is neither.
_VERSION = re.compile(r"\d+\.0")
_BRACKETED = re.compile(r"\s?\)")
_TRAILING_LETTERS = re.compile(r"[a-zA-Z]*$")


class Token(NamedTuple):
    key: str  # equal for two spellings of one thing, in any case
    kind: str
    form: str
    start: int
    end: int
    pause: int


class Reading(NamedTuple):
    text: str
    tokens: list[Token]
    question_marks: dict[int, tuple[int, int]]  # their offsets, by the number of tokens before


class Tokenizer:
    def __init__(self, lexicon: Lexicon, usage: Usage) -> None:
        self.usage = usage
        self._rewriter = rewriting.Rewriter(lexicon)
        self._find_courtesies = CourtesyFinder(usage)
        groups = "|".join(f"(?P<{key}>{pattern})" for key, pattern in usage.requests.items())
        self._request = re.compile(rf"(?:{groups or '(?!)'})\b")
        self._negations = frozenset(lexicon.negations.split())
        self._days = frozenset(lexicon.days.split())
        spellings = index_spellings(lexicon.months + lexicon.currencies)
        self._starters = {*lexicon.numbers, *lexicon.multipliers, *lexicon.replacements, *spellings}
        self._starters |= {"-", "."}
        self._read_cached = lru_cache(CACHED_WORDS)(self._read_word)

    def __call__(self, text: str) -> Reading:
        plain = text if text.isascii() else text.translate(_PLAIN)
        folded = plain.replace("İ", "i").lower()  # The one letter whose lower case is longer.
        courtesies = {found.start: found for found in self._find_courtesies(plain, folded)}
        mute, is_shouted = _list_mute_groups(plain), plain.isupper()
        tokens: list[Token] = []
        marks, pause, done = {}, SENTENCE, 0
        while match := _TOKEN.match(plain, done):
            group = match.lastgroup or ""
            start, done = match.span(group)
            form = match[group]
            if group == "stop" and "?" not in form and "？" not in form:
                pause = SENTENCE
            elif group == "stop" and pause != SENTENCE:  # Before its word, it is a sign of doubt.
                marks[len(tokens)], pause = (start, done), SENTENCE
            elif group in mute and not (group == "dash" and _is_minus(plain, done, tokens, pause)):
                pause = pause or mute[group]
            elif group == "possessive":  # "Owners'" is read as "owners's", unlike "owner's".
                tokens.append(Token("s", SMALL, form, start, done, pause))
            elif start in courtesies:
                _, done, key = courtesies[start]
                if key:
                    tokens.append(Token(key, COURTESY, plain[start:done], start, done, pause))
                pause = SENTENCE
            elif pause and (request := self._request.match(folded, start)):
                key, done = request.lastgroup or "", request.end()
                tokens.append(Token(key, REQUEST, plain[start:done], start, done, pause))
                pause = NO_PAUSE
            else:
                read = self._read_word if len(form) > MAX_CACHED_LENGTH else self._read_cached
                key, kind, may_start_phrase = read(form, is_shouted)
                count = len(tokens)
                if may_start_phrase or plain[done : done + 1] in ("'", "."):
                    tokens += self._read_phrase(plain, folded, start, pause, is_shouted)
                if len(tokens) == count:
                    if len(key) == 1 and pause != SENTENCE:
                        letter = key if is_shouted else form
                        kind = self._read_letter(letter, plain[start - 1], tokens[-1]) or kind
                    tokens.append(Token(key, kind, form, start, done, pause))
                done, pause = tokens[-1].end, NO_PAUSE
        return Reading(text, _tie_signs(plain, tokens), marks)

    def _read_word(self, form: str, is_shouted: bool) -> tuple[str, str, bool]:
        key = unicodedata.normalize("NFC", form.lower())
        if not form[0].isalnum():
            key, kind = key.replace("--", "-"), SIGN
        elif any(map(str.isdigit, key)):
            kind = CODE
        elif key in self._negations:
            kind = NEGATION
        elif len(form) > 1 and form.isupper() and not is_shouted:
            kind = CODE
        else:
            kind = (
                SMALL if key in self.usage.function_words else DATE if key in self._days else WORD
            )
        return key, kind, key in self._starters or key[0].isdigit()

    def _read_letter(self, letter: str, mark: str, before: Token) -> str | None:
        """A lone letter is a code, unless it is one of the English words."""
        if letter in "Ii" or not (letter.isascii() and letter.isalpha()):
            return None
        if letter == "a":
            is_label = before.kind == NUMBER and _LABEL_NUMBER.fullmatch(before.form)
            return CODE if is_label or before.key in self.usage.labels else None
        return None if (mark, letter.lower()) == ("'", "s") else CODE

    def _read_phrase(
        self, plain: str, folded: str, start: int, pause: int, is_shouted: bool
    ) -> Iterator[Token]:
        """An amount, a date, initials or a contraction, if one starts here."""
        if _INSIDE_CODE.match(plain, start):
            return
        end, terms = self._rewriter.read_at(folded, start)
        if len(terms) == 2 and terms[0][1] == rewriting.DATE and (year := _YEAR.match(plain, end)):
            end, terms = year.end(), [*terms, (year[1], rewriting.DATE)]
        kinds, keys, form = {kind for _, kind in terms}, [key for key, _ in terms], plain[start:end]
        if rewriting.NUMBER in kinds:
            key = self._spell_amount(keys, form)
            if plain[max(0, start - 2) : start].rstrip().endswith("(") and _BRACKETED.match(
                plain, end
            ):
                key = f"({key})"  # In accounts, a loss.
            yield Token(key, NUMBER, form, start, end, pause)
        elif rewriting.DATE in kinds:
            yield Token(" ".join(keys), DATE, form, start, end, pause)
        elif rewriting.WORD in kinds:
            if len(form) <= 2 and form.isupper() and not is_shouted:
                return  # "IM" is not "I am".
            for key in keys:
                kind = CODE if "." in form else self._read_word(key, False)[1]
                yield Token(key, kind, form, start, end, pause)
                pause = NO_PAUSE

    def _spell_amount(self, keys: list[str], form: str) -> str:
        unit = _TRAILING_LETTERS.search(form[-8:])[0]  # type: ignore[index]
        if _VERSION.fullmatch(form):
            return form
        if unit.lower() in self.usage.vague_units:
            return " ".join([*keys, "or so"])
        if len(keys) > 1 and unit in self.usage.cased_units:
            return " ".join([*keys[:-1], unit])
        if len(keys) == 2 and keys[1] in self.usage.metric_units and not keys[0].endswith("th"):
            factor, base = self.usage.metric_units[keys[1]]
            return f"{(Decimal(keys[0]) * factor).normalize():f} {base}"
        return " ".join(keys)


def _list_mute_groups(plain: str) -> dict[str, int]:
    """The punctuation that is no sign in this text, with the pause that it makes."""
    if _PROGRAM.search(plain):
        return {"idle": NO_PAUSE}
    mute = {"idle": NO_PAUSE, "quote": NO_PAUSE, "comma": COMMA, "dash": COMMA}
    return mute if _FORMULA.search(plain) else mute | {"bracket": COMMA}


def _is_minus(plain: str, end: int, before: list[Token], pause: int) -> bool:
    """As in "it is - 5", and unlike the dash of "Milk - 5 litres"."""
    return plain[end + 1 : end + 2].isdigit() and bool(pause or before[-1].kind == SMALL)


def _tie_signs(plain: str, tokens: list[Token]) -> list[Token]:
    """A sign equals another only between the same neighbours: "a > b" is not "b > a"."""
    signs = [at for at, token in enumerate(tokens) if token.kind == SIGN]
    tied = tokens.copy() if signs else tokens
    for at in signs:
        before = tokens[at - 1].key if tokens[at].pause != SENTENCE else ""
        has_next = at + 1 < len(tokens) and tokens[at + 1].pause != SENTENCE
        after = tokens[at + 1].key if has_next else ""
        key, _, _, start, end, _ = tokens[at]
        if key in _PATH_SIGNS:  # Nor is "rm /tmp" "rm / tmp".
            gaps = [not side.strip() for side in (plain[start - 1 : start], plain[end : end + 1])]
            key += "" if gaps[0] == gaps[1] else "<" if gaps[0] else ">"
        tied[at] = tokens[at]._replace(key=f"{before} {key} {after}")
    return tied
