"""Lines and stretches that recur across a file: templates, banners and footers."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping

from .draft import Edit, Kind
from .stretches import LETTERS, Place, Stretch, choose_wrapping

MIN_ROWS, MIN_SHARE = 4, 0.005
# Beside fewer words that vary, what recurs is the message itself.
MIN_OWN_WORDS = 3
MAX_STRETCH_LENGTH = 600

Spans = dict[str, tuple[int, int]]  # by the text that holds it

# A handle that opens a post, a line, a sentence, or a label up to its colon.
_PART = re.compile(
    r"\A\.?@\w+\b(?!['’]| (?:is|are|has|was)\b)[,:]?"
    r"|\S(?:[^\n.!?:。]++|[.!?:](?=[^\s*]))*+[.!?:。]?\**"
)
# Where a footer may begin, if it was joined to a text that has no full stop.
_JOINT = re.compile(r" (?=[A-Z][a-z]* \S+ \S+ \S|[A-Z]{4}|[-|*_~#\[(])")
_DIGITS = re.compile(r"\d+")


def strip_recurring(stretches: Container[str], text: str) -> Iterator[Edit]:
    for key, start, end in _list_stretches(text):
        if key in stretches:
            yield Edit(start, end, Kind.RECURRING)


def learn_recurring(texts: Mapping[str, str]) -> frozenset[str]:
    """`texts` maps what rows say to what stood below their signatures.

    The stretches come in lower case, with 0 for each number.
    """
    found: dict[str, Spans] = defaultdict(dict)
    for text in texts:
        for key, start, end in _list_stretches(text):
            found[key][text] = start, end
    least = max(MIN_ROWS, MIN_SHARE * len(texts))
    common = _drop_overlaps({key: spans for key, spans in found.items() if len(spans) >= least})
    own = {text: text for text in texts}
    for spans in common.values():
        for text, (start, end) in spans.items():
            own[text] = own[text][:start] + " " * (end - start) + own[text][end:]
    # The parts of one footer or template are in the same rows.
    blocks: dict[tuple[str, ...], list[Stretch]] = defaultdict(list)
    for key, spans in sorted(common.items(), key=lambda item: next(iter(item[1].values()))):
        places = [Place(text, own[text], texts[text], *span) for text, span in spans.items()]
        blocks[tuple(spans)].append(Stretch(key, places))
    return frozenset(
        key
        for rows, block in blocks.items()
        if 2 * sum(len(LETTERS.findall(own[text])) >= MIN_OWN_WORDS for text in rows) > len(rows)
        for key in choose_wrapping(block, len(rows) / len(texts))
    )


def _list_stretches(text: str) -> Iterator[tuple[str, int, int]]:
    for part in _PART.finditer(text):
        start, end = part.span()
        joints = _JOINT.finditer(text, max(start, end - MAX_STRETCH_LENGTH), end)
        for at in (start, *(joint.end() for joint in joints)):
            if end - at <= MAX_STRETCH_LENGTH:
                yield _DIGITS.sub("0", " ".join(text[at:end].lower().split())), at, end


def _drop_overlaps(common: dict[str, Spans]) -> dict[str, Spans]:
    """Of stretches that end together, the longest that is in most of their rows is the one."""
    ending: dict[tuple[str, int], list[str]] = defaultdict(list)
    for key, spans in common.items():
        for text, (_, end) in spans.items():
            ending[text, end].append(key)
    wins: Counter[str] = Counter()
    for keys in ending.values():
        most = max(len(common[key]) for key in keys)
        wins[max((key for key in keys if 2 * len(common[key]) > most), key=len)] += 1
    return {key: common[key] for key, count in wins.items() if count >= MIN_ROWS}
