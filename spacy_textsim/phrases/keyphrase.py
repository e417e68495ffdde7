"""What the tagger and the ranker both give."""

from collections.abc import Sequence
from typing import NamedTuple

KEY, LABEL = "keyphrases", "KEYPHRASE"

Bounds = tuple[int, int]
# For each text, some of its stretches of characters.
Stretches = Sequence[Sequence[Bounds]]


class Keyphrase(NamedTuple):
    """One key phrase of a text.

    text: The phrase as it stands there. `find_keyphrases` gives it without markup.
    start, end: Its offsets in the original text, in characters.
    score: Higher for a better phrase.
    """

    text: str
    start: int
    end: int
    score: float
