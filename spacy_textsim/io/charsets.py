"""Bytes into text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from charset_normalizer import from_bytes

from .formats import FileError

# Given all the code pages that it knows, the library often picks a rare one for short texts.
DETECTED = "utf_16 utf_32 cp1252 cp1251 gb18030 koi8_r cp1253 cp932 cp949 cp950".split()  # noqa: SIM905
CHAOS_MARGIN, COHERENCE_MARGIN = 0.005, 0.02  # within these, the library calls it a tie
MAX_NUL_SHARE = 0.05  # exports leave a stray NUL; many mean binary data or unmarked UTF-16
ASCII_LINES = re.compile(rb"(?:\n[\t\r -~]++(?=\n))++")
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
BOM = "\ufeff"


@dataclass(frozen=True)
class Decoded:
    text: str
    plain_utf8: bool  # as opposed to a byte order mark or another encoding
    guessed_code_page: str | None = None

    def lines(self) -> Iterator[str]:
        """Lines with their ends. str.splitlines would also split at U+2028 and form feeds."""
        return map(re.Match.group, LINE.finditer(self.text))


def decode(data: bytes, encoding: str | None) -> Decoded:
    chosen = encoding or _detect(data)
    try:
        text = data.decode(chosen)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(chosen, "replace").count("\n") + 1
        raise FileError(f"line {line} is not valid {chosen}. Check --encoding.") from error
    if encoding is None and text.count("\0") > MAX_NUL_SHARE * len(text):
        raise FileError(
            "holds NUL bytes. If it is text, name its encoding, as in --encoding utf-16-le."
        )
    guess = None if encoding or chosen.startswith("utf") else chosen
    text = text.removeprefix(BOM)
    return Decoded(text, text.encode(errors="replace") == data, guess)


def _detect(data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf_8"  # no other encoding gives valid UTF-8 by chance
    # The library looks at a few chunks, which must not miss the lines that tell encodings apart.
    sample = ASCII_LINES.sub(b"", data)
    matches = list(from_bytes(sample, cp_isolation=DETECTED, preemptive_behaviour=False))
    best = [
        match
        for match in matches
        if abs(match.chaos - matches[0].chaos) < CHAOS_MARGIN
        and abs(match.coherence - matches[0].coherence) <= COHERENCE_MARGIN
    ]
    if len(best) != 1:
        raise FileError(
            "is not UTF-8, and its encoding is unclear. Name it, as in --encoding cp1252 "
            "(Western European), cp1250 (Central European), cp1251 (Cyrillic) or gb18030 (Chinese)."
        )
    return min(best[0].could_be_from_charset, key=DETECTED.index)  # these all give one text
