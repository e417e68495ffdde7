"""Bytes into text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from charset_normalizer import from_bytes

from .formats import FileError

# Given all the code pages that it knows, the library often picks a rare one for short texts.
DETECTED = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "gb18030"]
# The library's own limits: for plausible text, and for two readings to be equally good.
MAX_CHAOS, CHAOS_MARGIN, COHERENCE_MARGIN = 0.2, 0.005, 0.02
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
    # The library looks at a few chunks, which must not miss the lines that tell encodings apart.
    sample = ASCII_LINES.sub(b"", data)
    # With no threshold, untidy UTF-8 (symbols, codes) stays among the matches.
    matches = list(
        from_bytes(
            sample, cp_isolation=DETECTED, threshold=float("inf"), preemptive_behaviour=False
        )
    )
    if any("utf_8" in match.could_be_from_charset for match in matches):
        return "utf_8"  # no other encoding gives valid UTF-8 by chance
    plausible = [match for match in matches if match.bom or match.chaos < MAX_CHAOS]
    best = [
        match.encoding
        for match in plausible
        if abs(match.chaos - plausible[0].chaos) < CHAOS_MARGIN
        and abs(match.coherence - plausible[0].coherence) <= COHERENCE_MARGIN
    ]
    if len(best) != 1:
        raise FileError(
            "is not UTF-8, and its encoding is unclear. "
            f"Name it with --encoding, such as {' or '.join(best or ['cp1250', 'utf-16-le'])}."
        )
    return best[0]
