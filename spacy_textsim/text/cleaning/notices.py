"""What a device or a firm's mail server appends: "Sent from my iPhone", and small print."""

import re
from collections.abc import Iterator

from .draft import Edit, Kind
from .voice import FIRST_PERSON, FORMULA, LEGAL

_DEVICE = (
    r"(?i:iphone|ipad|ipod|android|ios|blackberry|samsung|galaxy|pixel|huawei|xiaomi|xperia"
    r"|(?:smart|cell )?phone|mobile|tablet|device|outlook|g?mail|windows|mac|tapatalk|kindle)"
)
_DEVICE_FOOTER = re.compile(
    r"(?:s(?:(?<=^s)|(?<=[.!?] s))|S)ent (?:from|via|with|using) (?:my |the |an? )?"
    rf"(?:[A-Z0-9][\w&®™-]{{0,20}},? ){{0,4}}{_DEVICE}"
    rf"(?:,? (?:{_DEVICE}|[A-Z0-9][\w&®™+-]{{0,20}}|for|on|using|the|an?|app|network)\b){{0,8}}"
    r"(?:[ ,.-]{1,3}(?i:(?:so )?(?:please )?(?:excuse|forgive|pardon)) [\w ,]{1,40})?[.!]?[ \t]*$"
    r"|(?:Envoyé de mon|Enviado desde mi|Von meinem|Отправлено с) [A-Zi]\w+(?: gesendet)?[ \t]*$"
    r"|Get (?:Outlook|\w*Mail) for (?:iOS|Android|Mac)(?: ?<http[^<>\s]{1,80}>)?[ \t]*$",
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
_BANNER = re.compile(
    r"\[[^\]\n]{10,300}\]|\W{0,5}(?i:caution|warning|attention|external)\b.{10,300}\n"
)
_WARNS = re.compile(
    r"(?i)\A(?=.*\b(?:external|outside))(?=.*\b(?:sender|e-?mail|message)).*\b(?:links?|attachments)"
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
        if terms >= 2 and FORMULA.search(text, opening.start(), end):
            heading = _HEADING.search(text, max(opening.start() - 30, 0), opening.start())
            yield Edit((heading or opening).start(), end, Kind.FOOTER, "", "")
        done = max(end, opening.end())


def strip_banner(text: str) -> Iterator[Edit]:
    """A mail server's warning that the sender is a stranger."""
    found = _BANNER.match(text)
    if found and _WARNS.search(found[0]) and not FIRST_PERSON.search(found[0]):
        yield Edit(*found.span(), Kind.HEADER, "", "")
