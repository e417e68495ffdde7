"""Footers that no rule lists, known by their place at the end and by their words.

That is less sure than a listed form, so all of such a footer counts as a detail.
"""

import re
from collections.abc import Iterator

from .cues import FOOTER_HINTS
from .draft import Edit, Kind
from .voice import (
    ADDED,
    BUSINESS,
    CONTACT,
    FIRST_PERSON,
    FORMULA,
    FULL_NAME,
    LEGAL,
    NOTICE,
    PERSONAL_NOTICE,
    STATEMENT,
    TROUBLE,
)

MAX_FOOTER_LENGTH = 2000
MAX_QUIET_WORDS = 25  # in a row, with no sign of small print
# A phrase of small print counts 2, and one of the words below 1.
MIN_SCORE, MIN_SCORE_OF_REPORT, MIN_SCORE_PER_WORD = 3, 5, 0.25

_WORDS = re.compile(
    r"(?i)\b(?:(?:recipient|sender|addresse|author|inten[dt]|communicat|transmi[st]|guarante"
    r"|warrant|liab|legal|lawful|unlawful|omission|intercept|disclaim|proprietar|copy|copi"
    r"|distribut|reproduc|consent|destroy|notif|entit|individual|third part|opinion|represent"
    r"|responsib|regulat|authori[sz]|authority|register|trademark|subsidiar|antivirus|anti-|spam"
    r"|filter|scann|secur|privacy|private|preference|receiving|marketing|promot|record|purpose"
    r"|holiday|award|winner|proud|sponsor|donat|acknowledg|apolog|oblig|advice|contain|material"
    r"|environment|sustainab|twitter|facebook|linkedin|instagram|youtube|feedback|experience"
    r"|incoming)\w*|(?:views?|print(?:ing)?|paper|trees?|compan(?:y|ies)|offices?|vat|limited"
    r"|hereby|herein|solely|strictly|kindly|immediately|may|any|anyone|our|e-?mails?|mail"
    r"|messages?|notice|personal data|policy|website|click|visit|download|subscribe|app store"
    r"|google play|monday|friday|\d+[ap]m|think|save|sent)\b)"
)
_ROLE = re.compile(
    r"\b(?:Manager|Director|Engineer|Officer|Head|Lead|Senior|Analyst|Assistant|Coordinator|Founder"
    r"|Specialist|Consultant|President|Executive|Administrator|Department|University|Team|C[EFT]O"
    r"|Ltd|Inc|LLC|LLP|GmbH|Corp\w*|Group)\b"
)
_NAMED = re.compile(rf"{FULL_NAME}(?:, \w{{2,4}})?\s*[\n|,–-].{{0,60}}", re.DOTALL)
_PHONE = re.compile(
    r"(?i)(?:tel|phone|fax|mobile|cell|office|direct|[tmfp])\b[ \w]{0,8}[:.] ?[+(\d]"
)
_OPENING = re.compile(
    r"(?:Follow|Find|Like|Join|Connect with|Rate|Visit) (?:us|our)\b|©|Copyright [©(\d]|Powered by"
    r"|(?:[A-Z&]\S* ){1,4}(?:Ltd|LLC|Inc|GmbH|plc)\b(?:\W*$|\W+[A-Z\d])"
    r"|Registered (?:in |[Oo]ffice\W+[A-Z\d])|(?:Sent|Posted|Submitted) (?:via|with|using"
    r"|on the)\b\D*$"
)
_HEADING = re.compile(
    r"(?i)(?:(?:legal )?disclaimer|(?:confidentiality|legal|privacy) not(?:ic)?e):"
)
_HINT = re.compile(FOOTER_HINTS)
_ADDRESSES = re.compile(r"(?i)\b(?:your?|our|sender|this (?:e-?mail|message))\b")
_RULE = re.compile(r"(?:--|[-_=*~]{3,})$")
# A sentence, or a line that the next does not carry on.
_UNIT = re.compile(r"\S(?:[^\n.!?]++|\n(?=[a-z]{2,} )|[.!?](?! *\n|\s+[^a-z\d]|\Z))*+[.!?]?")
_WORD = re.compile(r"[^\W\d_]{3,}")


def strip_footers(text: str) -> Iterator[Edit]:
    """From the earliest small print or signature after which the writer says nothing more."""
    if "\n" not in text and not _HINT.search(text):
        return
    units = list(_UNIT.finditer(text, max(len(text) - MAX_FOOTER_LENGTH, 0)))
    start, end, quiet_words = None, len(text), 0
    for before, unit in zip(units[-2::-1], units[:0:-1], strict=True):
        starts_line = "\n" in text[before.end() : unit.start()]
        is_rule = _RULE.match(unit[0]) and ((start and not quiet_words) or unit is units[-1])
        if start is None and ADDED.match(unit[0]):
            end = unit.start()
        elif (
            is_rule
            or _is_small_print(unit[0], starts_line, _has_formula(text, unit, starts_line))
            or (starts_line and _is_signature(text, before, unit))
        ):
            start, quiet_words = unit.start(), 0
        else:
            quiet_words += len(_WORD.findall(unit[0]))
            may_be_small_print = len(_WORDS.findall(unit[0])) > 1 and not FIRST_PERSON.search(
                unit[0]
            )
            if quiet_words > MAX_QUIET_WORDS or (_is_own(unit[0]) and not may_be_small_print):
                break
    if start is not None:
        yield Edit(start, end, Kind.FOOTER)


def _has_formula(text: str, unit: re.Match[str], starts_line: bool) -> bool:
    """A line of small print may open with a sentence that has none."""
    rest = text[unit.end() :].partition("\n")[0] if starts_line else ""
    return bool(FORMULA.search(unit[0] + rest))


def _is_small_print(unit: str, starts_line: bool, has_formula: bool) -> bool:
    if unit[0].islower():
        return False
    if FIRST_PERSON.search(unit):
        return bool(PERSONAL_NOTICE.search(unit)) and not TROUBLE.search(unit.replace(" not ", " "))
    is_apart = starts_line and not _is_own(unit)
    if (starts_line and _HEADING.match(unit)) or (is_apart and _OPENING.match(unit)):
        return True
    if not has_formula:
        return False
    phrases = sum(len(cue.findall(unit)) for cue in (LEGAL, BUSINESS, NOTICE))
    # A text about security or spam has the single words too, but does not address its reader.
    if not (phrases or (starts_line and _ADDRESSES.search(unit))):
        return False
    score = 2 * phrases + len(_WORDS.findall(unit))
    least = MIN_SCORE if is_apart else MIN_SCORE_OF_REPORT
    return score >= max(least, MIN_SCORE_PER_WORD * len(_WORD.findall(unit)))


def _is_signature(text: str, before: re.Match[str], unit: re.Match[str]) -> bool:
    if before[0].endswith(":") or _is_own(unit[0]):
        return False
    named = _NAMED.match(text, unit.start())
    if named:
        return any(cue.search(named[0]) for cue in (_ROLE, CONTACT))
    return bool(_PHONE.match(unit[0]))


def _is_own(unit: str) -> bool:
    return bool(FIRST_PERSON.search(unit) or TROUBLE.search(unit) or STATEMENT.match(unit))
