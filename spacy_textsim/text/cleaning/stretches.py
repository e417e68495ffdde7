"""Which recurring stretches are wrapping.

That many rows share some words does not make them so. They must not read as the writer's own, and
must have the form, the words or the place of wrapping.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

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

MIN_LABEL_SHARE = 0.03
# Words that a footer needs, if nothing but its place marks it: on its own lines, and in a line.
MIN_WORDS_APART, MIN_WORDS_INLINE = 7, 14

LETTERS = re.compile(r"[^\W\d_]{2,}")
_TEMPLATE = re.compile(r"#{1,6} |h0\. |\*\*.+\*\*$|(?:[-*] )?\[[ x]\] |[-_=*~#]{3}")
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
        return is_said(self.key) and not NOTICE.search(self.key)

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
    def starts_line(self) -> bool:
        return self._holds(lambda at: at.text[: at.start].rstrip(" ")[-1:] in "\n")

    @property
    def is_last(self) -> bool:
        return self._holds(lambda at: not LETTERS.search(at.own, at.end))

    @property
    def is_below_signature(self) -> bool:
        return self._holds(lambda at: at.text[at.start : at.end] in at.below_signature)

    def _holds(self, check: Callable[[Place], bool]) -> bool:
        return sum(map(check, self.places)) >= 0.9 * len(self.places)


def choose_wrapping(block: list[Stretch], share: float) -> Iterator[str]:
    """The stretches of a block are in the same rows, and come in the order of the first."""
    first, last = block[0].places[0], block[-1].places[0]
    is_form = "\n" in first.text and bool(LETTERS.search(first.own, first.end, last.start))
    words = sum(len(LETTERS.findall(stretch.key)) for stretch in block if not stretch.is_said)
    # In every row, a complaint and a footer would make one block.
    is_footer = not is_form and share < 0.9 and any(stretch.is_marked for stretch in block)
    carries_on, previous_end = False, 0
    for stretch in block:
        key, place = stretch.key, stretch.places[0]
        carries_on &= not place.text[previous_end : place.start].strip()
        is_line = stretch.starts_line and "\n" in place.text
        if _TEMPLATE.match(key):
            is_wrapping = share >= MIN_LABEL_SHARE or is_footer
        elif stretch.is_said:
            is_complaint = FIRST_PERSON.search(key) and TROUBLE.search(key)
            is_amid = stretch.is_below_signature or (is_footer and stretch.is_last)
            is_amid |= carries_on and not FIRST_PERSON.search(key)
            is_wrapping = is_amid and not is_complaint
        elif key.lstrip(".").startswith("@"):
            is_wrapping = share >= MIN_LABEL_SHARE
        elif (
            carries_on
            or stretch.is_below_signature
            or (is_footer and stretch.is_last and words > 3)
        ):
            is_wrapping = True
        elif key.endswith(":"):
            is_wrapping = share >= (MIN_LABEL_SHARE if is_line else 0.5)
        elif stretch.is_marked:
            is_wrapping = is_line or words > 3
        elif not stretch.is_last:  # a form's question, or a banner
            is_banner = share >= 0.9 and words >= MIN_WORDS_APART and not STATEMENT.match(key)
            is_wrapping = is_line and (is_form or is_banner)
        elif is_line and stretch.wording.istitle():
            is_wrapping = len(block) > 1  # a name and a title
        else:
            least = MIN_WORDS_APART if is_line else MIN_WORDS_INLINE
            is_wrapping = words >= least and not STATEMENT.match(key)
        if is_wrapping:
            yield key
        # What follows a heading is the answer to it.
        carries_on, previous_end = is_wrapping and not _HEADING.search(key), place.end
