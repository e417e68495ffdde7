"""What the tagger and the ranker both give."""

from typing import NamedTuple

KEY, LABEL = "keyphrases", "KEYPHRASE"


class Keyphrase(NamedTuple):
    """One key phrase of a text.

    text: The phrase as it stands there.
    start, end: Its offsets in characters.
    score: Higher for a better phrase.
    """

    text: str
    start: int
    end: int
    score: float
