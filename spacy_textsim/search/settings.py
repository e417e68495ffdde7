"""What the command line needs to know of search before it imports anything heavy."""

from enum import StrEnum


class Ranking(StrEnum):
    JOINED = "joined"
    COSINE = "cosine"
