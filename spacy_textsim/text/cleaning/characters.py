"""Characters that were spoiled on the way: broken encodings, entities and line ends."""

import html
import re
from collections.abc import Iterator

from .cues import MOJIBAKE
from .draft import Edit, Kind

_MOJIBAKE = re.compile(MOJIBAKE)
_NOT_ASCII = re.compile(r"([^\x00-\x7f]+)")
_RETURN = re.compile(r"\r\n?")
# Exports often escape twice. "&amp;lt;" is left out, as that is how a writer's "&lt;" arrives.
_ENTITY = re.compile(r"&(?:(?:amp;){1,3}(?=#|amp;|quot;|apos;|nbsp;))?(#?\w{1,31};)")
_NAMED_AFTER = re.compile(r" (?:entit(?:y|ies)|instead of)\b")


def mend_encoding(text: str) -> Iterator[Edit]:
    if text.isascii() or not _MOJIBAKE.search(text):
        return
    from ftfy import fix_encoding

    mended = fix_encoding(text)
    olds, news = _NOT_ASCII.split(text), _NOT_ASCII.split(mended)
    if len(olds) != len(news):
        olds, news = [text], [mended]
    start = 0
    for old, new in zip(olds, news, strict=True):
        if old != new:
            yield Edit(start, start + len(old), Kind.ENCODING, new, "")
        start += len(old)


def mend_line_ends(text: str) -> Iterator[Edit]:
    return (Edit(*found.span(), Kind.SPACE, "\n") for found in _RETURN.finditer(text))


def decode_entities(text: str) -> Iterator[Edit]:
    for found in _ENTITY.finditer(text):
        new = html.unescape(f"&{found[1]}")
        # The library also reads the start of a name, as in "&notes;".
        is_whole = new == ";" or not new.endswith(";")
        if is_whole and not _NAMED_AFTER.match(text, found.end()):
            yield Edit(*found.span(), Kind.MARKUP, new.strip("\u200b\u200c\ufeff"), "")


def decode_escaped_page(text: str) -> Iterator[Edit]:
    """Some exports escape a whole HTML body, tags and all."""
    if text.startswith("&lt;") and text.rstrip().endswith("&gt;") and "<" not in text:
        yield from decode_entities(text)
