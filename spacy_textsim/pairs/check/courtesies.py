"""Greetings and thanks. They carry nothing, unless they are all that the writer said."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .usage import Usage

_QUOTED_LINE = re.compile(r"^[ \t]*>.*", re.MULTILINE)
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
        # It stands apart, unlike "thanks to the delay", "Password: hello" and "hello.txt".
        self._pattern = re.compile(
            rf"(?<![^{_BREAKS}])(?<!:)(?<!\w\.(?=\w))[ \t]*(?:{'|'.join(groups) or '(?!)'})"
            rf"(?!\.\w)[ \t]*(?:[{_BREAKS}]+|$)"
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
    first_line = said.rfind("\n", 0, first)
    for match in matches:
        name, start = match.lastgroup or "", match.start()
        if name.startswith("opening"):  # After other words it may be none: "Honolulu, HI".
            is_idle = has_message if start <= first else said[start - 1] != ","
        else:
            is_idle = first < start or (has_message and first_line < start)
        yield Courtesy(match.start(name), match.end(), "" if is_idle else name)
