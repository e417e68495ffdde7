"""Apart from `pair_labels`, so that the command line can list them without importing NumPy."""

from enum import StrEnum


class LabelKind(StrEnum):
    BINARY = "binary"
    THREE_WAY = "three-way"
    GRADED = "graded"
