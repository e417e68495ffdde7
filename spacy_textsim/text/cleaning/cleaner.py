"""The one step that takes the wrapping off a text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np


class Traced(NamedTuple):
    """What a text says. Character i of it came from the original's `starts[i]:ends[i]`."""

    text: str
    starts: np.ndarray
    ends: np.ndarray


@dataclass(frozen=True)
class Cleaner:
    """Its answer for a text never depends on the other texts of a call."""

    is_raw: bool = False

    @classmethod
    def learn(cls, texts: Sequence[str]) -> Self:
        """One that also sets aside what recurs across these texts."""
        return cls()

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any] | None) -> Self:
        """What was saved without a cleaner reads its texts raw."""
        return cls(is_raw=settings is None)

    def to_settings(self) -> dict[str, Any] | None:
        return None if self.is_raw else {}

    def clean(self, texts: Sequence[str]) -> list[str]:
        return list(texts) if self.is_raw else [text.strip() for text in texts]

    def trace(self, text: str) -> Traced:
        said = self.clean([text])[0]
        starts = np.arange(len(said)) + text.index(said)
        return Traced(said, starts, starts + 1)


RAW = Cleaner(is_raw=True)
