"""What a device or a firm's mail server appends: "Sent from my iPhone", and small print."""

import re
from collections.abc import Iterator

from .cues import FOOTER_OPENINGS
from .draft import Edit, Kind
from .voice import (
    ADDRESS,
    BUSINESS,
    CONTACT,
    FIRST_PERSON,
    LEGAL,
    NOTICE,
    STATEMENT,
    TROUBLE,
    is_said,
)

MAX_FOOTER_LENGTH = 1500

_DEVICE = (
    r"(?i:iphone|ipad|ipod|android|ios|blackberry|samsung|galaxy|pixel|huawei|xiaomi|xperia"
    r"|(?:smart|cell )?phone|mobile|tablet|device|outlook|g?mail|windows|mac|tapatalk)"
)
_DEVICE_FOOTER = re.compile(
    r"(?:s(?:(?<=^s)|(?<=[.!?] s))|S)ent (?:from|via|with|using) (?:my |the |an? )?"
    rf"(?:[A-Z0-9][\w&®™-]{{0,20}},? ){{0,4}}{_DEVICE}"
    rf"(?:,? (?:{_DEVICE}|[A-Z0-9][\w&®™+-]{{0,20}}|for|on|using|the|an?|app|network)\b){{0,8}}"
    r"(?:[ ,.-]{1,3}(?i:(?:so )?(?:please )?(?:excuse|forgive|pardon)) [\w ,]{1,40})?[.!]?[ \t]*$"
    r"|Get Outlook for (?:iOS|Android|Mac)(?: ?<http[^<>\s]{1,80}>)?[ \t]*$",
    re.MULTILINE,
)
_SMALL_PRINT = re.compile(
    r"This (?:e-?mail|message|communication|transmission|electronic|is an automat)"
    r"|The (?:information|contents?) (?:contained |transmitted )?(?:in|of|is)"
    r"|The (?:views|opinions) expressed|If you (?:are not the|(?:have )?received? this)"
    r"|Please (?:consider the environment|do not reply)|To unsubscribe"
    r"|You(?: are|'re)? receiv(?:ing|ed) this"
)
_HEADING = re.compile(
    r"(?i)\b(?:(?:confidentiality|legal|important|privacy) (?:notice|note|statement)"
    r"|disclaimer|confidential|notice|caution|warning|important)(?::\s+|\n+| - )\Z"
)
_SENTENCE = re.compile(r"\s*(.{1,600}?)(?:[.!](?!\S)|(?=\n[\nA-Z])|\Z)", re.DOTALL)
# Words of small print, which count only after a sentence that surely is some.
_GOES_ON = re.compile(r"(?i)\b(?:recipients?|sender|copying|distribution|hereby)\b")
_PARAGRAPH = re.compile(r"\n(?:\n.+)+")
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!])\s+(?=[^a-z])|\n(?=[A-Z])")
_PROSE = re.compile(r"(?: [a-z]+){3}")
_FOOTER_LINE = re.compile(rf"\n[ \t]*+(?:{FOOTER_OPENINGS}).{{0,200}}$", re.MULTILINE)
_ABOUT_ITSELF = re.compile(
    r"(?i)\b(?:this (?:\w+ )?(?:e-?mail|message|communication|transmission)"
    r"|recipient|addressee|sender)"
)


def strip_device_footers(text: str) -> Iterator[Edit]:
    return (Edit(*found.span(), Kind.FOOTER, "", "") for found in _DEVICE_FOOTER.finditer(text))


def strip_small_print(text: str) -> Iterator[Edit]:
    """It takes two legal terms: "This message is confidential" may be the writer's own."""
    done = 0
    while opening := _SMALL_PRINT.search(text, done):
        end, terms = opening.start(), 0
        while (sentence := _SENTENCE.match(text, end)) and not FIRST_PERSON.search(sentence[1]):
            count = len(LEGAL.findall(sentence[1]))
            if not count and not (terms and _GOES_ON.search(sentence[1])):
                break
            end, terms = sentence.end(), terms + count
        if terms >= 2:
            heading = _HEADING.search(text, max(opening.start() - 30, 0), opening.start())
            yield Edit((heading or opening).start(), end, Kind.FOOTER, "", "")
        done = max(end, opening.end())


def strip_footer_lines(text: str) -> Iterator[Edit]:
    """Known by their words alone, which is less sure: so all of it counts as a detail."""
    first = max(len(text) - MAX_FOOTER_LENGTH, 0)
    for line in _FOOTER_LINE.finditer(text, first):
        if not is_said(line[0]) and "?" not in line[0]:
            yield Edit(*line.span(), Kind.FOOTER)
    for paragraph in reversed(list(_PARAGRAPH.finditer(text, first))):
        if not _is_footer(paragraph[0].strip()):
            break
        yield Edit(*paragraph.span(), Kind.FOOTER)


def _is_footer(paragraph: str) -> bool:
    if FIRST_PERSON.search(paragraph):
        return False
    sentences = _SENTENCE_END.split(paragraph)
    counts = [sum(len(cue.findall(one)) for cue in (LEGAL, BUSINESS, NOTICE)) for one in sentences]
    if counts[0] and _ABOUT_ITSELF.search(paragraph) and len(LEGAL.findall(paragraph)) >= 3:
        return True
    if STATEMENT.match(paragraph) or TROUBLE.search(NOTICE.sub("", paragraph)):
        return False
    if any(not count and _PROSE.search(one) for one, count in zip(sentences, counts, strict=True)):
        return False
    # Addresses alone may be the writer's point, so they count once.
    return sum(counts) + bool(CONTACT.search(paragraph) or ADDRESS.search(paragraph)) >= 2
