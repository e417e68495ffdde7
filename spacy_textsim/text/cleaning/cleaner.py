"""The one step that takes the wrapping off a text. Its rules are imported on first use."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from ...core.errors import TextsimError
from ...core.texts import Text, get_strings
from .cues import find_suspects
from .draft import Draft

# Stored models name it. Once released, rules that give other answers need a new number.
RULES_VERSION = 1
SAMPLE_SIZE, SAMPLED_END = 1000, 4000


class Traced(NamedTuple):
    """What a text says. Character i of it came from the original's `starts[i]:ends[i]`."""

    text: str
    starts: np.ndarray
    ends: np.ndarray


@dataclass(frozen=True)
class Cleaner:
    """Its answer for a text never depends on the other texts of a call."""

    is_raw: bool = False
    recurring: frozenset[str] = frozenset()

    @classmethod
    def learn(cls, texts: Sequence[str]) -> Self:
        """One that also sets aside what recurs across these texts. It reads a sample of them."""
        if len(texts) < 2:
            return cls()
        from .recurring import learn_recurring

        sample = [_keep_ends(texts[row]) for row in choose_sample(len(texts))]
        said = [(text, "") for text in sample]
        for row, draft in cls().unwrap(sample):
            said[row] = draft.text, draft.below_signature
        return cls(recurring=learn_recurring(dict(said)))

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any] | None) -> Self:
        """What was saved without a cleaner reads its texts raw."""
        if settings is None:
            return cls(is_raw=True)
        if settings.get("rules", RULES_VERSION) != RULES_VERSION:
            raise TextsimError(
                f"This was saved with version {settings['rules']} of the cleaning rules, and this "
                f"spacy-textsim has version {RULES_VERSION}. Upgrade spacy-textsim."
            )
        return cls(recurring=frozenset(settings.get("recurring", ())))

    def to_settings(self) -> dict[str, Any] | None:
        if self.is_raw:
            return None
        return {"rules": RULES_VERSION, "recurring": sorted(self.recurring)}

    def extend(self, *stretches: frozenset[str]) -> Self:
        """One that sets these recurring stretches aside too. A raw one stays raw."""
        return replace(self, recurring=self.recurring.union(*stretches))

    def clean(self, texts: Sequence[str]) -> list[str]:
        said = list(texts)
        for row, draft in self.unwrap(said):
            said[row] = draft.text
        return said

    def trace(self, text: str) -> Traced:
        for _, draft in self.unwrap([text]):
            return Traced(draft.text, *draft.find_offsets())
        offsets = np.arange(len(text) + 1)
        return Traced(text, offsets[:-1], offsets[1:])

    def unwrap(self, texts: Sequence[str]) -> Iterator[tuple[int, Draft]]:
        """The rows that have wrapping, each with what it says and what was taken off."""
        if self.is_raw:
            return
        suspects = find_suspects(texts)
        if not (suspects or self.recurring):
            return
        from .rules import unwrap

        is_suspect = set(suspects).__contains__
        for row in range(len(texts)) if self.recurring else suspects:
            draft = unwrap(texts[row], self.recurring, is_suspect(row))
            if draft.pieces:
                yield row, draft


RAW = Cleaner(is_raw=True)


def choose_sample(count: int) -> Sequence[int]:
    """The rows that `learn` reads. Even steps could miss a footer that is in every other row."""
    if count <= SAMPLE_SIZE:
        return range(count)
    return sorted(random.Random(0).sample(range(count), SAMPLE_SIZE))


def _keep_ends(text: str) -> str:
    is_short = len(text) <= 2 * SAMPLED_END
    return text if is_short else f"{text[:SAMPLED_END]}\n{text[-SAMPLED_END:]}"


def clean(texts: Iterable[Text]) -> list[str]:
    """Take the wrapping off texts: markup, quoted replies, signatures, footers and the like.

    texts: Strings, Docs or a column of them. What recurs across them is wrapping too.
    RETURNS: What each text says. A text that is all wrapping comes back as it stands.
    """
    strings = get_strings(texts)
    return Cleaner.learn(strings).clean(strings)
