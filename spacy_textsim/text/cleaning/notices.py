"""What a device or a firm's mail server appends: "Sent from my iPhone", and small print."""

import re
from collections.abc import Iterator

from .draft import Edit, Kind
from .voice import FIRST_PERSON, LEGAL

_DEVICE = (
    r"(?i:iphone|ipad|ipod|android|ios|blackberry|samsung|galaxy|pixel|huawei|xiaomi|xperia"
    r"|(?:smart|cell )?phone|mobile|tablet|device|outlook|g?mail|windows|mac|tapatalk)"
)
_DEVICE_FOOTER = re.compile(
    r"(?:(?:^|(?<=[.!?] ))sent|\bSent) (?:from|via|with|using) (?:my |the |an? )?"
    rf"(?:[A-Z0-9][\w&®™-]{{0,20}},? ){{0,4}}{_DEVICE}"
    rf"(?:,? (?:{_DEVICE}|[A-Z0-9][\w&®™+-]{{0,20}}|for|on|using|the|an?|app|network)\b){{0,8}}"
    r"(?:[ ,.-]{1,3}(?i:(?:so )?(?:please )?(?:excuse|forgive|pardon)) [\w ,]{1,40})?[.!]?[ \t]*$"
    r"|\bGet Outlook for (?:iOS|Android|Mac)(?: ?<http[^<>\s]{1,80}>)?[ \t]*$",
    re.MULTILINE,
)
_SMALL_PRINT = re.compile(
    r"\b(?:(?:CONFIDENTIALITY|Confidentiality|LEGAL|IMPORTANT) (?i:notice|note|statement)\W{1,3}"
    r"|(?:DISCLAIMER|Disclaimer|CONFIDENTIAL|NOTICE|CAUTION|WARNING|IMPORTANT)\W{1,3})?"
    r"(?:This (?:e-?mail|message|communication|transmission|electronic|is an automat)"
    r"|The (?:information|contents?) (?:contained |transmitted )?(?:in|of|is)"
    r"|The (?:views|opinions) expressed|If you (?:are not the|(?:have )?received? this)"
    r"|Please (?:consider the environment|do not reply)|To unsubscribe"
    r"|You(?: are|'re)? receiv(?:ing|ed) this)"
)
_SENTENCE = re.compile(r"\s*(.{1,600}?)(?:[.!](?!\S)|(?=\n[\nA-Z])|\Z)", re.DOTALL)
# Words of small print, which count only after a sentence that surely is some.
_GOES_ON = re.compile(r"(?i)\b(?:recipients?|sender|copying|distribution|hereby)\b")


def strip_device_footers(text: str) -> Iterator[Edit]:
    if "ent " in text or "Get O" in text:
        for found in _DEVICE_FOOTER.finditer(text):
            yield Edit(*found.span(), Kind.FOOTER, "", "")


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
            yield Edit(opening.start(), end, Kind.FOOTER, "", "")
        done = max(end, opening.end())
