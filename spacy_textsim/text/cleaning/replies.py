"""What a mail program adds: headers, and the messages that the writer answers."""

import re
from collections.abc import Iterator

from .draft import Edit, Kind
from .voice import is_said

MAX_ATTRIBUTION_LENGTH = 250

_FIELDS = re.compile(r"(?:^[A-Z][\w.-]{0,40}:(?: .*)?\n(?:[ \t]+\S.*\n){0,5})+", re.MULTILINE)
_FIELD = re.compile(r"^([\w.-]+): *((?:(?i:re|fwd?): *)*).*\n(?:[ \t].*\n)*", re.MULTILINE)
_ADDRESSED = re.compile(r"^(?:From:.*@|Subject:)", re.MULTILINE)
_WRITTEN_FIELDS = ("subject", "summary", "keywords")
_MAIL_FIELD = re.compile(
    r"(?i)from|to|b?cc|date|sent|lines|organi[sz]ation|distribution|newsgroups|references|sender"
    r"|originator|expires|importance|received|[\w.]+-[\w.-]+"
)
_FORWARDED = re.compile(r"-(?<!--)-++ ?Forwarded [Mm]essage ?-+|Begin forwarded message:")
_HISTORY = re.compile(
    r"-(?<!--)-++ ?(?i:original message|reply above this line)"
    r"|\n(?:_{8,}+\n+)?From: .{1,200}\n+(?:Sent|Date): .{1,80}\n+(?:To|Subject|Cc): "
    r"|On (?=.{0,30}\d)(?=.{0,90}(?:\d:\d\d|@)).{6,160}?\swrote:"
    r"|\nOn .{0,30}\d{4}.{1,80} wrote:(?=\n)"
)
_POINTS_BELOW = re.compile(r"(?i)\b(?:below|inline|in-line|forward(?:ed|ing))\b")
_QUOTE_MARK = r"[ \t]{0,8}+(?:[|:]? ?>|[A-Z]{2,3}>)"
_QUOTED_LINES = re.compile(rf"(?:^{_QUOTE_MARK}.*(?:\n|\Z))+", re.MULTILINE)
_QUOTED_NEXT = re.compile(rf"[ \t]*+\n\s*+{_QUOTE_MARK}")
_WROTE = re.compile(
    r"(?:writes|wrote|says|пишет|писал\(а\)|schrieb|a écrit) ?:[ \t]*$", re.MULTILINE
)
# Who wrote it, from the start of a line or of a sentence, and on two lines if it is dated.
_WRITER = re.compile(
    r"(?:(?:^|(?<=[.!?] ))(?:In article|In <|On )(?=.*(?:@|\d:\d\d|\d{4}))(?:.*[^:.\n]\n)?.*"
    rf"|^(?!{_QUOTE_MARK})(?!.*[a-z]{{3}}[.!?] ).*)\Z",
    re.MULTILINE,
)
_COMPARISON = re.compile(r"\s*>=? ?[$€£]?\d.*\n?")
_SHOWING = " get", " got", " see", " shows", " says", " run", " prints", " with"
_INTRODUCED = re.compile(r"(?<!wrote)(?<!writes)(?<!said)(?<!says):\s{1,4}\Z")


def strip_history(text: str) -> Iterator[Edit]:
    """An earlier message that runs unmarked to the end, unless the writer points to it."""
    found = _HISTORY.search(text)
    if not found or _QUOTED_NEXT.match(text, found.end()) or " I " in found[0]:
        return
    before = text[: found.start()]
    if before.strip() and not (_POINTS_BELOW.search(before) or _FORWARDED.search(before)):
        yield Edit(found.start(), len(text), Kind.QUOTE)


def strip_headers(text: str) -> Iterator[Edit]:
    """A subject is the writer's. "From: Oslo" above "To: Rome" is no header."""
    if "From:" not in text:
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
    attributions = list(_find_attributions(text))
    yield from attributions
    quotes = list(_QUOTED_LINES.finditer(text))
    for lines in quotes:
        start = lines.start()
        is_own = lines[0].strip() != ">" and (
            _INTRODUCED.search(text, max(start - 5, 0), start)
            or (len(quotes) == 1 and _is_part_of_sentence(text, lines))
            or _COMPARISON.fullmatch(lines[0])
            or lines[0].startswith(">>> ")  # Python's prompt
        )
        if attributions or not is_own:
            yield Edit(*lines.span(), Kind.QUOTE, "\n")


def _is_part_of_sentence(text: str, lines: re.Match[str]) -> bool:
    """Markdown has the same mark for a command or a message that the writer shows."""
    before, after = text[: lines.start()].rstrip(), text[lines.end() :].lstrip()
    return before.endswith(_SHOWING) or (before[-1:].isalpha() and after[:1].islower())


def _find_attributions(text: str) -> Iterator[Edit]:
    for wrote in _WROTE.finditer(text):
        writer = _WRITER.search(text, max(wrote.start() - MAX_ATTRIBUTION_LENGTH, 0), wrote.start())
        if not writer or is_said(writer[0]):
            continue
        if "@" in writer[0] or (wrote[0] != "says:" and _QUOTED_NEXT.match(text, wrote.end())):
            yield Edit(writer.start(), wrote.end(), Kind.QUOTE)
