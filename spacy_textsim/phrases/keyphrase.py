"""What the tagger and the ranker both give."""

from typing import NamedTuple

KEY, LABEL = "keyphrases", "KEYPHRASE"


class Keyphrase(NamedTuple):
    text: str
    start: int  # in characters
    end: int
    score: float
