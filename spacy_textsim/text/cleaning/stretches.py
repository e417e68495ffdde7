"""Which recurring stretches are wrapping.

That many rows share some words does not make them so. They must not read as the writer's own, and
must have the form, the words or the place of wrapping.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .voice import (
    ADDED,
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

# Shares of the rows.
MIN_LABEL_SHARE, COMMON_SHARE, MIN_INLINE_LABEL_SHARE, MOST = 0.03, 0.1, 0.2, 0.9
# Words that a footer needs if only its place marks it: by whether it starts a line, and is common.
MIN_WORDS = {True: (7, 3), False: (14, 5)}
MIN_WORDS_OF_SMALL_PRINT = 25

LETTERS = re.compile(r"[^\W\d_]{2,}")
_TEMPLATE = re.compile(
    r"#{1,6} |h0\. |\*\*.+\*\*$|(?:[-*] )?\[[ x]\] |[-_=*~#]{3}|<!--|\.?@\w+\W?$"
)
_PROSE = re.compile(r"\b[^\W\dA-Z_]{3,}")  # a word that is no name
_ASKS = re.compile(
    r"\b(?:need|want|please|issue|problem|order|account)s?\b|^(?:wh(?:at|y|ich|ere)|how|can) "
)
# A subject with what it did or does, or a circumstance. A motto has "you", "we" or "our".
_REPORTS = re.compile(
    r"(?!.*\b(?:your?|we|our)\b)(?:.*\b(?:when|after|instead|should|caus(?:es|ing))"
    r"|(?:[\w'’-]+ ){1,3}(?:(?:[a-z]{2,}[^e\W]ed|came|went|took|got|gave|left|hung|fell)"
    r"(?! by| since)|is|are|has|goes|does|shows|says|gives|takes|gets|looks|seems|appears"
    r"|[a-z]+[^su\W]s (?:an?|the|every|while|up|off|out|too|only|during)))\b"
)
_HEADING = re.compile(r"^#|^h0\.|\[[ x]\]|[:?*]$|^\W+$|^\.?@")


class Place(NamedTuple):
    text: str
    own: str  # the text, with spaces in place of all that recurs
    below_signature: str
    start: int
    end: int


class Stretch(NamedTuple):
    key: str
    places: list[Place]

    @property
    def is_said(self) -> bool:
        is_firms = self.key.count(" | ") > 1 and not FIRST_PERSON.search(self.key)
        return is_said(self.key) and not (is_firms or NOTICE.search(self.key))

    @property
    def is_marked(self) -> bool:
        """Whether it has words or addresses that firms add. One is enough only in a footer."""
        count = sum(len(cue.findall(self.wording)) for cue in (LEGAL, BUSINESS, CONTACT, ADDRESS))
        least = 1 if self.is_last and not STATEMENT.match(self.key) else 2
        return not self.is_said and (count >= least or bool(NOTICE.search(self.key)))

    @property
    def wording(self) -> str:
        text, _, _, start, end = self.places[0]
        return text[start:end]

    @property
    def is_neutral(self) -> bool:
        """Whether nothing in it speaks for a report or a request."""
        key = self.key
        return not (
            self.is_said or STATEMENT.match(key) or _REPORTS.match(key) or _ASKS.search(key)
        )

    @property
    def is_question(self) -> bool:
        return self.key.endswith("?") and not FIRST_PERSON.search(self.key)

    @property
    def is_line(self) -> bool:
        return self._holds(lambda at: "\n" in at.text and at.text[at.start - 1 : at.start] in "\n")

    @property
    def is_answer(self) -> bool:
        """Whether it stands after a label or a heading."""
        return bool(_HEADING.search(self._lead.lower().rstrip("?")))

    @property
    def is_given_number(self) -> bool:
        """A version or an order number only seems to recur, as all numbers have one key."""
        return "0" in self.key and not LETTERS.search(self.key) and bool(ADDED.match(self._lead))

    @property
    def is_last(self) -> bool:
        return self._holds(lambda at: at.start > 0 and not _PROSE.search(at.own, at.end))

    @property
    def is_below_signature(self) -> bool:
        return self._holds(lambda at: at.text[at.start : at.end] in at.below_signature)

    @property
    def _lead(self) -> str:
        text, _, _, start, _ = self.places[0]
        return text[:start].rstrip().rpartition("\n")[2]

    def _holds(self, check: Callable[[Place], bool]) -> bool:
        return sum(map(check, self.places)) >= MOST * len(self.places)


def choose_wrapping(block: list[Stretch], share: float) -> Iterator[str]:
    """The stretches of a block are in the same rows, and come in the order of the first."""
    first, last = block[0].places[0], block[-1].places[0]
    block = [stretch for stretch in block if not stretch.is_given_number]
    is_form = "\n" in first.text and bool(_PROSE.search(first.own, first.end, last.start))
    ends = [stretch.is_last for stretch in block]
    tail = block[ends.index(True) :] if True in ends else []
    template = list(_choose_template(block[: len(block) - len(tail)], share, is_form))
    yield from template
    yield from _choose_footer(tail, share, is_form and bool(template))


def _choose_footer(tail: list[Stretch], share: float, is_form: bool) -> Iterator[str]:
    """From the first stretch that is wrapping, all the rest is, unless it is a complaint."""
    is_known = any(stretch.is_marked for stretch in tail) or is_form
    is_impersonal = not any(FIRST_PERSON.search(stretch.key) for stretch in tail)
    calm_words = _count_words([stretch for stretch in tail if not stretch.is_said])
    is_long = is_impersonal and calm_words >= MIN_WORDS_OF_SMALL_PRINT
    # In every row, a complaint and a footer would make one block.
    has_begun = share < MOST and (is_known or is_long) and _count_words(tail) > 3
    neutral_words = _count_words([stretch for stretch in tail if stretch.is_neutral])
    for stretch in tail:
        least = MIN_WORDS[stretch.is_line][share >= COMMON_SHARE]
        has_begun = (
            has_begun
            or stretch.is_below_signature
            or _is_part_of_form(stretch, share)
            or (stretch.is_marked and (stretch.is_line or _count_words(tail) > 3))
            or (stretch.is_neutral and neutral_words >= least and not stretch.is_answer)
        )
        if has_begun and not (FIRST_PERSON.search(stretch.key) and TROUBLE.search(stretch.key)):
            yield stretch.key


def _choose_template(head: list[Stretch], share: float, is_form: bool) -> Iterator[str]:
    """Before the writer's own words, it takes more: a shared opening or subject is content."""
    is_banner = share >= MOST and _count_words(head) >= MIN_WORDS[True][0]
    carries_on, previous_end = False, 0
    for stretch in head:
        place = stretch.places[0]
        carries_on &= not place.text[previous_end : place.start].strip()
        is_wrapping = (
            _is_part_of_form(stretch, share)
            or stretch.is_marked
            or (carries_on and not FIRST_PERSON.search(stretch.key))
            or (stretch.is_line and is_form and (stretch.is_neutral or stretch.is_question))
            or (stretch.is_line and is_banner and stretch.is_neutral)
        )
        if is_wrapping:
            yield stretch.key
        # What follows a heading is the answer to it.
        carries_on, previous_end = is_wrapping and not _HEADING.search(stretch.key), place.end


def _is_part_of_form(stretch: Stretch, share: float) -> bool:
    """A heading, a box to tick, a rule, a label, or the handle that a post is addressed to."""
    if stretch.key.endswith(":") and not stretch.is_said:
        return share >= (MIN_LABEL_SHARE if stretch.is_line else MIN_INLINE_LABEL_SHARE)
    return share >= MIN_LABEL_SHARE and bool(_TEMPLATE.match(stretch.key))


def _count_words(stretches: list[Stretch]) -> int:
    return sum(len(LETTERS.findall(stretch.key)) for stretch in stretches)
