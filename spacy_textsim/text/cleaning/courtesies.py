"""Greetings, closings and signatures. Only the names and details in them carry anything."""

import re
from collections.abc import Iterator

from .cues import GREETINGS
from .draft import Edit, Kind
from .voice import CONTACT, FIRST_PERSON, TROUBLE

MAX_SIGNATURE_LINES = 12
MAX_SIGNATURE_LENGTH = 1500

_NAME = r"[A-ZÀ-ÞА-Я][^\W\d_]{0,20}(?:['’-][^\W\d_]{1,20})?\.?"
_ANYONE = (
    r"(?i:there|team|all|everyone|everybody|guys|folks|again|support|sirs?|madam|or|and|help ?desk"
    r"|customer|services?|care|friends|colleagues|sir/madam)\b"
)
_GREETING = re.compile(
    rf"\s*(?i:{GREETINGS})(?P<whom>(?:,? (?:{_ANYONE}|{_NAME})){{0,4}}?)"
    r" ?(?:[,.!:;，！]*[ \t]*\n|(?:[,!]+|(?<!M[rs])(?<!Dr)(?<!Mrs)\.| [-–—]) +|[，！])"
)
_PLEASANTRY = re.compile(
    r"(?i)\s*(?:i )?hope (?:you(?: are|['’]re)|this (?:\w+ )?finds you|all is)(?: doing)? well[.!,]"
)
_WHOLE_LINE_GREETING = re.compile(
    rf"\s*(?i:{GREETINGS})(?P<whom>(?:,? (?:{_ANYONE}|{_NAME})){{1,4}}),[ \t]*\n"
)
_ADDRESSEE = re.compile(r"\w+[.!]?")
_NO_ONE = re.compile(rf"\b{_ANYONE}")
_FORMAL = (
    r"(?:best|kind|kindest|warm|warmest) (?:regards|wishes)|regards|(?:yours )?sincerely"
    r"|yours (?:faithfully|truly)|с уважением"
)
_THANKS = (
    r"(?:many )?(?:thanks|thank you|thx)(?: (?:very|so) much| a lot| again)?"
    r"(?: in advance)?(?: for (?:your|any|the) (?:help|time|support|assistance))?"
    r"(?: (?:and|&) (?:best |kind )?regards)?|cheers|(?:заранее )?спасибо"
)
_CLOSING = re.compile(
    rf"(?:(?:^[ \t]{{0,80}}|(?<=[.!?]) {{1,2}})(?i:(?:with )?(?:{_FORMAL}|{_THANKS}))"
    rf"|^[ \t]{{0,80}}(?i:all the best|best|yours|warmly|respectfully|br|rgds|take care)(?=,?$)"
    rf"| (?=[A-Z])(?i:{_FORMAL}|thanks|thank you)(?=, ))(?:[,.!]+|[ \t]*$)",
    re.MULTILINE,
)
_RULE = re.compile(r"(?:^[ \t]*+(?:--|[-_=*~+#]{3,}+)[ \t]*$| --(?= [A-Z]))", re.MULTILINE)
_SIGNED = re.compile(
    rf"[\s~–—-]*(?:{_NAME}(?: (?:{_NAME}|van|von|de|der)){{0,3}}(?: *$|[,|(] ?| [|(–-])"
    r"|[a-z]{2,12}$)"
)
_NAME_LINE = re.compile(rf"(?<=\n\n){_NAME}(?: {_NAME}){{1,2}}(?=\n|, | \|)")
_LINE = re.compile(r"\S.*")
_WORD = re.compile(r"(?<![\w@./'’-])[^\W\d_]{4,}\b(?![@.:]\S|:)")
_ADDED = re.compile(
    r"(?i)\W*(?:p\.? ?s|edit|update|note|also|btw|order|invoice|ref|reference|ticket|case|serial"
    r"|booking|version|model|account (?:n|id|#)\w*)\b"
)


def strip_greeting(text: str) -> Iterator[Edit]:
    found = _WHOLE_LINE_GREETING.match(text) or _GREETING.match(text)
    if not found:
        return
    names = _NO_ONE.sub("", found["whom"])
    # In running text, "Hello Kitty, size 4" and "Hey Jude - live" are names of things.
    is_title = names.strip() and "\n" not in found[0] and not _starts_sentence(text, found.end())
    is_all = found[0].rstrip().endswith(",") and _ADDRESSEE.fullmatch(text, found.end())
    if not (is_title or is_all or TROUBLE.search(names)):
        end = (_PLEASANTRY.match(text, found.end()) or found).end()
        yield Edit(0, end, Kind.GREETING, "", names)


def strip_signature(text: str) -> Iterator[Edit]:
    """What the writer adds below it, such as a postscript or an order number, stays."""
    first = max(len(text) - MAX_SIGNATURE_LENGTH, len(text) - len(text.lstrip()) + 1)
    for closing in _CLOSING.finditer(text, first):
        lines = list(_LINE.finditer(text, closing.end()))
        is_signed = lines and _SIGNED.match(lines[0][0])
        end = _find_end(lines, closing.end(), is_marked=False) if is_signed else closing.end()
        if end > closing.end() or not lines:
            yield Edit(closing.start(), end, Kind.SIGNATURE, "", text[closing.end() : end])
    if "\n" not in text and " -- " not in text:
        return
    for start in (*_RULE.finditer(text, first), *_NAME_LINE.finditer(text, first)):
        lines = list(_LINE.finditer(text, start.end()))
        is_dashes = start[0].strip() == "--" and start[0] != " --"
        end = _find_end(lines, start.end(), is_marked=start.re is _RULE and start[0] != " --")
        has_contact = CONTACT.search(text, start.end(), end)
        is_named = is_dashes and (not lines or _SIGNED.match(lines[0][0]))
        if len(lines) <= MAX_SIGNATURE_LINES and (has_contact or is_named):
            yield Edit(start.start(), end, Kind.SIGNATURE)


def _find_end(lines: list[re.Match[str]], end: int, is_marked: bool) -> int:
    """A signature is names, titles and addresses. Below a rule it may hold a motto too."""
    for line in lines[:MAX_SIGNATURE_LINES]:
        words = _WORD.findall(line[0])
        is_prose = 2 * sum(map(str.islower, words)) > len(words) > 1
        is_said = FIRST_PERSON.search(line[0]) or TROUBLE.search(line[0]) or _ADDED.match(line[0])
        if is_marked and CONTACT.search(line[0]) and not is_prose:
            is_said = None
        if is_said or line[0].rstrip().endswith("?") or (is_prose and not is_marked):
            break
        end = line.end()
    return end


def _starts_sentence(text: str, start: int) -> bool:
    rest = text[start : start + 200]
    return bool(FIRST_PERSON.search(rest) or TROUBLE.search(rest) or "?" in rest)
