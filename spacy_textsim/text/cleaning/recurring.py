"""Lines and stretches that recur across a file: templates, banners and footers.

That many rows share some words does not make them wrapping. They must also stand beside words
that vary, not read as the writer's own, and have the form, the words or the place of wrapping.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from .draft import Edit, Kind
from .voice import BUSINESS, CONTACT, FIRST_PERSON, LEGAL, TROUBLE, is_said

MIN_ROWS = 4
MIN_SHARE = 0.005
MIN_HANDLE_SHARE = 0.03
# Words that a footer needs, if nothing but its place marks it: on its own lines, and in a line.
MIN_WORDS_APART, MIN_WORDS_INLINE = 7, 14
MAX_STRETCH_LENGTH = 600

# A handle that opens a post, a line, a sentence, or a label up to its colon.
_PART = re.compile(
    r"\A\.?@\w+\b(?!['’]| (?:is|are|has|was)\b)[,:]?"
    r"|\S(?:[^\n.!?:。]++|[.!?:](?=[^\s*]))*+[.!?:。]?\**"
)
# Where a footer may begin, if it was joined to a text that has no full stop.
_JOINT = re.compile(r" (?=[A-Z][a-z]* \S+ \S+ \S|[A-Z]{4}|[-|*_~#\[(])")
_DIGITS = re.compile(r"\d+")
_TEMPLATE = re.compile(r"#{1,6} |\*\*.+\*\*$|(?:[-*] )?\[[ x]\] |[-_=*~#]{3}")
_LETTERS = re.compile(r"[^\W\d_]{2,}")


class Place(NamedTuple):
    row: int
    start: int
    end: int


def strip_recurring(stretches: Container[str], text: str) -> Iterator[Edit]:
    for key, start, end in _list_stretches(text):
        if key in stretches:
            yield Edit(start, end, Kind.RECURRING)


def learn_recurring(texts: Sequence[str]) -> frozenset[str]:
    """`texts` are distinct. The stretches come in lower case, with 0 for each number."""
    found: dict[str, dict[int, Place]] = defaultdict(dict)
    for row, text in enumerate(texts):
        for key, start, end in _list_stretches(text):
            found[key][row] = Place(row, start, end)
    least = max(MIN_ROWS, MIN_SHARE * len(texts))
    common = _drop_overlaps({key: at for key, at in found.items() if len(at) >= least})
    if not common:
        return frozenset()
    own = _blank_out(texts, common)
    # The parts of one footer or template are in the same rows.
    blocks: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for key in sorted(common, key=lambda key: next(iter(common[key].values()))):
        blocks[tuple(common[key])].append(key)
    return frozenset(
        key
        for rows, keys in blocks.items()
        if 2 * sum(len(_LETTERS.findall(own[row])) >= 3 for row in rows) > len(rows)
        for key in _choose_wrapping({key: list(common[key].values()) for key in keys}, texts, own)
    )


def _list_stretches(text: str) -> Iterator[tuple[str, int, int]]:
    for part in _PART.finditer(text):
        start, end = part.span()
        joints = _JOINT.finditer(text, max(start, end - MAX_STRETCH_LENGTH), end)
        for at in (start, *(joint.end() for joint in joints)):
            if end - at <= MAX_STRETCH_LENGTH:
                yield _DIGITS.sub("0", " ".join(text[at:end].lower().split())), at, end


def _drop_overlaps(common: dict[str, dict[int, Place]]) -> dict[str, dict[int, Place]]:
    """Of stretches that end together, the longest that is in most of their rows is the one."""
    ending: dict[tuple[int, int], list[str]] = defaultdict(list)
    for key, places in common.items():
        for place in places.values():
            ending[place.row, place.end].append(key)
    wins: Counter[str] = Counter()
    for keys in ending.values():
        most = max(len(common[key]) for key in keys)
        wins[max((key for key in keys if 2 * len(common[key]) > most), key=len)] += 1
    return {key: common[key] for key, count in wins.items() if count >= MIN_ROWS}


def _blank_out(texts: Sequence[str], common: dict[str, dict[int, Place]]) -> list[str]:
    """The texts with spaces in place of all that recurs."""
    own = list(texts)
    for places in common.values():
        for row, start, end in places.values():
            own[row] = own[row][:start] + " " * (end - start) + own[row][end:]
    return own


def _choose_wrapping(
    block: dict[str, list[Place]], texts: Sequence[str], own: list[str]
) -> Iterator[str]:
    firsts = [places[0] for places in block.values()]
    text, own_text = texts[firsts[0].row], own[firsts[0].row]
    share = len(next(iter(block.values()))) / len(texts)
    is_form = "\n" in text and bool(_LETTERS.search(own_text, firsts[0].end, firsts[-1].start))
    words = sum(len(_LETTERS.findall(key)) for key in block if not is_said(key))
    follows_wrapping, previous_end = False, 0
    for (key, places), (_, start, end) in zip(block.items(), firsts, strict=True):
        part = text[start:end]
        starts_line = _holds_mostly(
            texts[p.row][: p.start].rstrip(" ")[-1:] in "\n" for p in places
        )
        is_last = _holds_mostly(not _LETTERS.search(own[p.row], p.end) for p in places)
        follows_wrapping &= not text[previous_end:start].strip()
        if _TEMPLATE.match(key):
            follows_wrapping = not key.startswith(("#", "**")) and "[" not in key
            previous_end = end
            yield key
            continue
        if FIRST_PERSON.search(key) or (
            TROUBLE.search(key) and not (follows_wrapping or LEGAL.search(key))
        ):
            is_wrapping = False
        elif key.lstrip(".").startswith("@"):
            is_wrapping = share >= MIN_HANDLE_SHARE
        elif key.endswith(":"):
            is_wrapping = (starts_line and "\n" in text) or share >= 0.5 or follows_wrapping
        elif any(cue.search(part) for cue in (LEGAL, BUSINESS, CONTACT)):
            is_wrapping = starts_line and "\n" in text or words >= 4
        elif follows_wrapping or (is_form and starts_line and not is_last):
            is_wrapping = True
        else:
            least = MIN_WORDS_APART if starts_line else MIN_WORDS_INLINE
            is_wrapping = is_last and words >= least and "?" not in key
        if is_wrapping:
            yield key
        follows_wrapping, previous_end = is_wrapping and not key.endswith((":", "?")), end


def _holds_mostly(checks: Iterator[bool]) -> bool:
    results = list(checks)
    return sum(results) >= 0.9 * len(results)
