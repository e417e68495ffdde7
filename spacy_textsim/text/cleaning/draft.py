"""A text on its way to being clean, which remembers where each character came from."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import NamedTuple

import numpy as np

_CODE = re.compile(r"```.*?```|(?<!`)`[^`\n]+`", re.DOTALL)
_GAP = re.compile(r"\s(?:\s+|(?<=\xa0))")
_SAYS_SOMETHING = re.compile(r"[^\s.,;:!|*_=>-]")


class Kind(StrEnum):
    SPACE = "white space"
    ENCODING = "broken encodings"
    MARKUP = "markup"
    HEADER = "headers"
    QUOTE = "quoted replies"
    GREETING = "greetings"
    SIGNATURE = "signatures"
    FOOTER = "footers"
    LINK = "links"
    RECURRING = "recurring text"


class Edit(NamedTuple):
    start: int
    end: int
    kind: Kind
    new: str = ""
    # What it carries, such as a name or an address. None stands for all of its text.
    detail: str | None = None


class Piece(NamedTuple):
    kind: Kind
    text: str
    detail: str


Rule = Callable[[str], Iterable[Edit]]


class Draft:
    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces: list[Piece] = []  # what was taken off
        self.below_signature = ""
        self._length = len(text)
        self._rounds: list[list[Edit]] = []

    def apply(self, *rules: Rule) -> None:
        """Of two edits that overlap, the earlier is made. Code in backticks is left alone."""
        for rule in rules:
            if edits := list(rule(self.text)):
                self._rewrite(list(_choose(self.text, edits)))

    @contextmanager
    def keeping_something(self) -> Iterator[None]:
        """A text that is all wrapping stays as it stands."""
        text, pieces, rounds = self.text, len(self.pieces), len(self._rounds)
        yield
        if not _SAYS_SOMETHING.search(self.text):
            self.text, self.pieces, self._rounds = text, self.pieces[:pieces], self._rounds[:rounds]

    def find_offsets(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each character starts and ends in the original."""
        offsets = np.arange(self._length)[:, None] + [0, 1]
        for edits in self._rounds:
            parts, done = [], 0
            for start, end, _, new, _ in edits:
                parts.append(offsets[done:start])
                if new:
                    parts.append(np.tile([offsets[start, 0], offsets[end - 1, 1]], (len(new), 1)))
                done = end
            offsets = np.concatenate([*parts, offsets[done:]])
        return offsets[:, 0], offsets[:, 1]

    def _rewrite(self, edits: list[Edit]) -> None:
        parts: list[str] = []
        done = 0
        for start, end, kind, new, detail in edits:
            parts += self.text[done:start], new
            done = end
            if kind == Kind.SIGNATURE:
                self.below_signature = self.below_signature or self.text[end:]
            if kind != Kind.SPACE:
                old = self.text[start:end]
                self.pieces.append(Piece(kind, old, old if detail is None else detail))
        self.text = "".join(parts) + self.text[done:]
        self._rounds.append(edits)


def _choose(text: str, edits: list[Edit]) -> Iterator[Edit]:
    code = [at for span in _CODE.finditer(text) for at in span.span()] if "`" in text else []
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        is_code = bisect(code, edit.start) % 2 and edit.kind not in (Kind.SPACE, Kind.ENCODING)
        if done <= edit.start < edit.end and not is_code:
            done = edit.end
            yield edit


def close_gaps(text: str) -> Iterator[Edit]:
    for gap in _GAP.finditer(text):
        new = "\n" * min(gap[0].count("\n"), 2) or " "
        if new != gap[0]:
            yield Edit(*gap.span(), Kind.SPACE, new)


def trim(text: str) -> Iterator[Edit]:
    if text != text.strip():
        yield Edit(0, len(text) - len(text.lstrip()), Kind.SPACE)
        yield Edit(len(text.rstrip()), len(text), Kind.SPACE)
