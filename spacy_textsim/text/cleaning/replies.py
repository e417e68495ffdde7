"""What a mail program adds: headers, and the messages that the writer answers."""

import re
from collections.abc import Iterator

from .draft import Edit, Kind

_FIELDS = re.compile(r"(?:^[A-Z][\w.-]{0,40}:(?: .*)?\n(?:[ \t]+\S.*\n){0,5})+", re.MULTILINE)
_FIELD = re.compile(r"^([\w.-]+): *((?:(?i:re|fwd?): *)*).*\n(?:[ \t].*\n)*", re.MULTILINE)
_ADDRESSED = re.compile(r"^(?:From:.*@|Subject:)", re.MULTILINE)
_WRITTEN_FIELDS = ("subject", "summary", "keywords")
_MAIL_FIELD = re.compile(
    r"(?i)from|to|b?cc|date|sent|lines|organi[sz]ation|distribution|newsgroups|references|sender"
    r"|originator|expires|importance|received|[\w.]+-[\w.-]+"
)
_FORWARDED = re.compile(r"(?i)(?<!-)-{2,}+ ?forwarded message ?-+|begin forwarded message:")
_HISTORY = re.compile(
    r"(?<!-)-{2,}+ ?(?i:original message|reply above this line)"
    r"|^(?:_{8,}\n+)?From: .{1,200}\n+(?:Sent|Date): .*\d.*\n+(?:To|Subject|Cc): "
    r"|\bOn (?=[^\n]{0,30}\d)(?=[^\n]{0,90}(?:\d:\d\d|@|\d{4},))[^\n]{6,160}?\swrote:",
    re.MULTILINE,
)
_POINTS_BELOW = re.compile(r"(?i)\b(?:below|inline|in-line|forward(?:ed|ing))\b")
_QUOTE_MARK = r"[ \t]{0,8}(?:[|:]? ?>|[A-Z]{2,3}>)"
_QUOTED_LINES = re.compile(rf"(?:^{_QUOTE_MARK}.*(?:\n|\Z))+", re.MULTILINE)
_QUOTED_NEXT = re.compile(rf"[ \t]*\n\s*{_QUOTE_MARK}")
_ATTRIBUTION = re.compile(
    r"(?:^(?:In article|In <|On (?=.{0,30}\d)).{0,200}\n)?"
    r"^.{0,200}\b(?:writes|wrote|пишет|писал\(а\)|schrieb|a écrit) ?:[ \t]*$",
    re.MULTILINE,
)
_COMPARISON = re.compile(r"\s*>=? ?[$€£]?\d.*\n?")
_INTRODUCED = re.compile(r"(?<!wrote)(?<!writes)(?<!said)(?<!says):\s{1,4}\Z")


def strip_history(text: str) -> Iterator[Edit]:
    """An earlier message that runs unmarked to the end, unless the writer points to it."""
    found = _HISTORY.search(text) if ":" in text or "--" in text else None
    if not found or _QUOTED_NEXT.match(text, found.end()):
        return
    before = text[: found.start()]
    if before.strip() and not (_POINTS_BELOW.search(before) or _FORWARDED.search(before)):
        yield Edit(found.start(), len(text), Kind.QUOTE)


def strip_headers(text: str) -> Iterator[Edit]:
    """A subject is the writer's. "From: Oslo" above "To: Rome" is no header."""
    if ":" not in text:
        return
    yield from (Edit(*mark.span(), Kind.HEADER) for mark in _FORWARDED.finditer(text))
    for block in _FIELDS.finditer(text):
        fields = list(_FIELD.finditer(text, *block.span()))
        names = [field[1].lower() for field in fields]
        if len(names) < 2 or "from" not in names or not _ADDRESSED.search(block[0]):
            continue
        for name, field in zip(names, fields, strict=True):
            if name in _WRITTEN_FIELDS:
                yield Edit(field.start(), field.end(2), Kind.HEADER, "", field[2])
            elif _MAIL_FIELD.fullmatch(name):
                yield Edit(*field.span(), Kind.HEADER)


def strip_quotes(text: str) -> Iterator[Edit]:
    """Answers between the quoted lines stay, as does what the writer introduces with a colon."""
    if "\n" not in text:
        return
    attributions = [
        line
        for line in _ATTRIBUTION.finditer(text)
        if "@" in line[0] or _QUOTED_NEXT.match(text, line.end())
    ]
    yield from (Edit(*line.span(), Kind.QUOTE) for line in attributions)
    for lines in _QUOTED_LINES.finditer(text):
        start = lines.start()
        is_own = (
            _INTRODUCED.search(text, max(start - 5, 0), start)
            or _COMPARISON.fullmatch(lines[0])
            or lines[0].startswith(">>> ")  # Python's prompt
        )
        if attributions or not is_own:
            yield Edit(*lines.span(), Kind.QUOTE, "\n")
