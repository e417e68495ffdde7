"""Greetings, closings and signatures. Only the names and details in them carry anything."""

import re
from collections.abc import Iterator

from .cues import GREETINGS
from .draft import Edit, Kind
from .voice import ADDED, CONTACT, FIRST_PERSON, FULL_NAME, NAME, TROUBLE, is_said

MAX_SIGNATURE_LINES = 12
MAX_SIGNATURE_LENGTH = 1500

_ANYONE = (
    r"(?i:there|team|all|everyone|everybody|guys|folks|again|support|sirs?|madam|or|and|help ?desk"
    r"|customer|services?|care|friends|colleagues|sir/madam)\b"
)
_NO_ONE = re.compile(rf"\b{_ANYONE}")
_HAIL = rf"\s*(?i:{GREETINGS})(?P<whom>(?:,? (?:{_ANYONE}|{NAME})){{0,4}}?)"
_GREETING_LINE = re.compile(rf"{_HAIL}(?:,[ \t]*\n|[.!:;]*[ \t]*\n\n)")
_GREETING = re.compile(
    rf"{_HAIL} ?(?:[.!:;]*\n|(?:[,!]+|(?<!M[rs])(?<!Dr)(?<!Mrs)\.| [-–—]) +|[，！])"
)
_PLEASANTRY = re.compile(
    r"(?i)\s*(?:i )?hope (?:you(?: are|['’]re)|this (?:\w+ )?finds you|all is)(?: doing)? well[.!,]"
)
_ADDRESSEE = re.compile(r"\w+[.!]?")

_FORMAL = (
    r"(?:best|kind|kindest|warm|warmest) (?:regards|wishes)|regards|(?:yours )?sincerely"
    r"|(?:thanks and )?best wishes|yours (?:faithfully|truly)|с уважением"
)
_THANKS = (
    r"(?:many )?(?:thanks|thank you|thx)(?: (?:very|so) much| a lot| again)?"
    r"(?: in advance)?(?: for (?:your|any|the) (?:help|time|support|assistance))?"
    r"(?: (?:and|&) (?:best |kind )?regards)?|cheers|(?:заранее )?спасибо"
)
_CLOSING = re.compile(
    rf"(?:\n[ \t]*+|\. +|! +|\? +)(?P<words>(?i:(?:with )?(?:{_FORMAL}|{_THANKS})))(?:[,.!]+| *$)"
    r"|\n[ \t]*+(?P<short>(?i:all the best|best|yours|warmly|br|rgds|take care)),? *$"
    r"|\n\n(?P<any>[A-Z][a-z]+(?: [a-zü]+){0,3}(?: Grüßen)?), *(?=\n)"
    rf"| (?P<joined>[BKMRSTW](?<=(?=(?i:{_FORMAL}|(?:many )?thanks|thank you), ).)[a-zRW ]+),",
    re.MULTILINE,
)
_SIGNED = re.compile(
    rf"[\s~–—-]*(?:(?:{FULL_NAME}|{NAME}|[A-Z ]{{2,30}}?)(?: *$|[,|] ?| +[|(<–-]| +\S+@)"
    r"|[a-z]{2,12}$)"
)
_LAST_NAME = re.compile(rf"(?:(?<=[^:\s])\n\n|(?<=[.!?])\s| -- ){FULL_NAME}(?: \(\w+/\w+\))?\s*\Z")
_LAST_FIRST_NAME = re.compile(rf"(?<=[.!?])\n\n{NAME}\s*\Z")
# What starts a signature that has no closing: two dashes, a rule, a dash and a name, or a name.
_SIGNATURE_START = re.compile(
    r"\n[ \t]*+(?:(?P<dashes>--)|(?P<rule>[-_=*~+#]{3,}+))[ \t]*$| --(?= [A-Z])"
    rf"|\n(?<=[\n.!?]\n)[ \t]*+(?P<signed>[-–—~]+ ?)(?={NAME}(?: {NAME})?\s*\Z)"
    rf"|\n(?<=[\n.!?]\n)(?<!:\n\n)(?={NAME}(?: {NAME}){{0,2}}(?:\n|, | +[|(<]))",
    re.MULTILINE,
)
_LINE = re.compile(r"\S.*")
_WORD = re.compile(r"(?<![\w@./'’-])[^\W\d_]{4,}+\b(?![@.:]\S|:)")


def strip_greeting(text: str) -> Iterator[Edit]:
    found = _GREETING_LINE.match(text) or _GREETING.match(text)
    if not found:
        return
    names, rest = _NO_ONE.sub("", found["whom"]), text[found.end() : found.end() + 200]
    # In running text, "Hello Kitty, size 4" and "Hey Jude - live" are names of things.
    is_title = names.strip() and "\n" not in found[0] and not (is_said(rest) or "?" in rest)
    is_all = found[0].endswith(", ") and _ADDRESSEE.fullmatch(rest)
    if not (is_title or is_all or is_said(names)):
        end = (_PLEASANTRY.match(text, found.end()) or found).end()
        yield Edit(0, end, Kind.GREETING, "", names)


def strip_signature(text: str) -> Iterator[Edit]:
    """What the writer adds below it, such as a postscript or an order number, stays."""
    first = max(len(text) - MAX_SIGNATURE_LENGTH, len(text) - len(text.lstrip()) + 1)
    for closing in _CLOSING.finditer(text, first):
        start, end = closing.start(closing.lastgroup or 0), closing.end()
        lines = list(_LINE.finditer(text, end))
        # In "Thanks. Oslo", the last word may be an answer.
        may_sign = lines and (closing[0].endswith(",") or "\n" in text[end : lines[0].start()])
        if may_sign and _SIGNED.match(lines[0][0]) and not is_said(closing[0]):
            end = _find_end(lines, end)
        is_last = not lines or ("\n" in text[end : lines[0].start()] and ADDED.match(lines[0][0]))
        if end > closing.end() or is_last:
            detail = text[start if closing["any"] else closing.end() : end]
            yield Edit(start, end, Kind.SIGNATURE, "", detail)
    if "\n" not in text and " -- " not in text:
        return
    for mark in _SIGNATURE_START.finditer(text, first):
        lines = list(_LINE.finditer(text, mark.end()))
        if len(lines) > MAX_SIGNATURE_LINES:
            continue
        is_marked = bool(mark["dashes"] or mark["rule"])
        end = _find_end(lines, mark.end(), is_marked)
        is_named = mark["dashes"] and (not lines or _SIGNED.match(lines[0][0]))
        if is_named or mark["signed"] or CONTACT.search(text, mark.end(), end):
            yield Edit(mark.start(), end, Kind.SIGNATURE)


def strip_last_name(text: str) -> Iterator[Edit]:
    """In a text that has other marks of a letter, a name at the very end is the writer's."""
    text = text.rstrip()
    start = max(len(text) - 100, 0)
    if text.endswith((".", "?", "!")):
        return
    if found := _LAST_NAME.search(text, start) or _LAST_FIRST_NAME.search(text, start):
        yield Edit(*found.span(), Kind.SIGNATURE)


def _find_end(lines: list[re.Match[str]], end: int, is_marked: bool = False) -> int:
    """A signature is names, titles and addresses. Below a rule, a motto may follow those."""
    is_sure = False
    for line in lines[:MAX_SIGNATURE_LINES]:
        words = _WORD.findall(line[0])
        is_prose = 2 * sum(map(str.islower, words)) > len(words) > 1
        speaks = bool(FIRST_PERSON.search(line[0])), bool(TROUBLE.search(line[0]))
        is_own = all(speaks) if is_sure else any(speaks) or is_prose or line[0].endswith("?")
        if is_own or ADDED.match(line[0]):
            break
        end = line.end()
        is_sure |= is_marked and bool(_SIGNED.match(line[0]) or CONTACT.search(line[0]))
    return end
