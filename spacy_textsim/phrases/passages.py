"""What a text says, and the way back from its phrases to the original."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..text.cleaning.cleaner import Cleaner, Traced
from .keyphrase import Keyphrase

# These may stand inside a phrase: "is <b>not</b> working".
_INLINE = re.compile(r"<[^<>]*>|&#?\w+;|\s")
_LINK = re.compile(r" https?://")


class Passage(NamedTuple):
    text: str
    traced: Traced | None = None  # None if the text is the original

    def locate(self, bounds: np.ndarray) -> np.ndarray:
        """Rows of (start, end) in this text, as offsets into the original."""
        if self.traced is None:
            return bounds
        return np.column_stack(
            [self.traced.starts[bounds[:, 0]], self.traced.ends[bounds[:, 1] - 1]]
        )

    def restore(self, phrases: list[Keyphrase]) -> list[Keyphrase]:
        """The phrases with offsets into the original."""
        if self.traced is None:
            return phrases
        _, starts, ends = self.traced
        restored: list[Keyphrase] = []
        for text, start, end, score in phrases:
            one = Keyphrase(text, int(starts[start]), int(ends[end - 1]), score)
            # Several words may come from one stretch of a broken encoding. The best phrase has it.
            if all(one.end <= other.start or other.end <= one.start for other in restored):
                restored.append(one)
        return restored


def read_passages(
    cleaner: Cleaner, originals: Sequence[str], said: Sequence[str] | None = None
) -> list[Passage]:
    """`said` is the cleaner's answer, if that is at hand."""
    passages = list(map(Passage, originals))
    rows: Sequence[int] = range(len(originals))
    if said is not None:
        rows = [row for row in rows if said[row] != originals[row]]
    for place, draft in cleaner.unwrap([originals[row] for row in rows]):
        traced = Traced(draft.text, *draft.find_offsets())
        passages[rows[place]] = _part_at_gaps(traced, originals[rows[place]])
    return passages


def _part_at_gaps(traced: Traced, original: str) -> Passage:
    """A line ends where words or a link were taken out, so that no phrase joins the two sides."""
    text, starts, ends = traced
    letters = list(text)
    for at in (np.flatnonzero(starts[2:] - ends[:-2] > 1) + 1).tolist():
        if text[at] == " " and _INLINE.sub("", original[ends[at - 1] : starts[at + 1]]):
            letters[at] = "\n"
    # A tagger learns from posts that their key phrase often stands before a closing link.
    if text and _LINK.match(original, ends[-1]):
        letters.append("\n")
    return Passage("".join(letters), traced)
