"""Apart from `labels`, so that the command line can list the kinds without importing NumPy."""

from enum import StrEnum


class LabelKind(StrEnum):
    BINARY = "binary"
    THREE_WAY = "three-way"
    GRADED = "graded"
