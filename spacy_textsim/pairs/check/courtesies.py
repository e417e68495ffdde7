"""Greetings and thanks. They carry nothing, unless they are all that the writer said."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .usage import Usage

_QUOTED_LINE = re.compile(r"^\s*>.*", re.MULTILINE)
_WORD = re.compile(r"[^\W_]+")
_BREAKS = "\n.,;:!?。，！？"


class Courtesy(NamedTuple):
    start: int
    end: int
    key: str  # empty for one that carries nothing


class CourtesyFinder:
    def __init__(self, usage: Usage) -> None:
        groups = [
            f"(?P<{name}{number}>{pattern})"
            for name, patterns in (("opening", usage.openings), ("closing", usage.closings))
            for number, pattern in enumerate(patterns)
        ]
        # It stands apart, unlike "thanks to the delay" and "print hello".
        self._pattern = re.compile(
            rf"(?<![^{_BREAKS}])[ \t]*(?:{'|'.join(groups) or '(?!)'})[ \t]*(?:[{_BREAKS}]+|$)"
        )

    def __call__(self, text: str, folded: str) -> list[Courtesy]:
        matches = list(self._pattern.finditer(folded))
        if not matches:
            return []
        rest = list(text)
        for match in matches:
            rest[match.start() : match.end()] = re.sub(".", " ", match[0])
        said = _QUOTED_LINE.sub(lambda line: " " * len(line[0]), "".join(rest))
        return list(_judge(matches, said))


def _judge(matches: list[re.Match[str]], said: str) -> Iterator[Courtesy]:
    """What follows thanks on another line, or is only names, may be a signature."""
    words = list(_WORD.finditer(said))
    first = words[0].start() if words else len(said)
    has_message = any(not word[0].istitle() for word in words)
    for match in matches:
        name = match.lastgroup or ""
        is_on_first_line = "\n" not in match.string[match.start() : first]
        is_idle = first < match.start() or (
            has_message and (name.startswith("opening") or is_on_first_line)
        )
        yield Courtesy(match.start(name), match.end(), "" if is_idle else name)
