"""Lines and stretches that recur across a file: templates, banners and footers."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Mapping
from statistics import median

from .draft import Edit, Kind
from .stretches import LETTERS, MOST, Place, Stretch, choose_wrapping
from .voice import FULL_NAME, STATEMENT, is_said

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
_FULL_NAME = re.compile(rf"\b{FULL_NAME}")
_SMALL_WORD = re.compile(r"\b[a-z]{2,}|#")
_SENDER = re.compile(rf" ?(?:{FULL_NAME}|\S+@\S+|[+\d][\d ()-]{{6,20}})")
_SENDER_LABELS = ("name:", "from:", "customer:", "email:", "e-mail:", "phone:")
_DIGITS = re.compile(r"\d+")


def strip_recurring(stretches: Container[str], text: str) -> Iterator[Edit]:
    for key, start, end in _list_stretches(text):
        if key in stretches:
            # In a contact form, those fields are the writer's signature.
            is_sender = key in _SENDER_LABELS and "message:" in stretches
            if is_sender and (sender := _SENDER.match(text, end)):
                end = sender.end()
            yield Edit(start, end, Kind.RECURRING)


def find_recurring(texts: Collection[str]) -> dict[str, Spans]:
    """All stretches that many of these distinct texts hold, be they wrapping or not."""
    found: dict[str, Spans] = defaultdict(dict)
    for text in texts:
        for key, start, end in _list_stretches(text):
            found[key][text] = start, end
    least = max(MIN_ROWS, MIN_SHARE * len(texts))
    return _drop_overlaps({key: spans for key, spans in found.items() if len(spans) >= least})


def learn_recurring(texts: Mapping[str, str]) -> frozenset[str]:
    """`texts` maps what rows say to what stood below their signatures.

    The stretches come in lower case, with 0 for each number, and perhaps _ for each name.
    """
    common = find_recurring(texts)
    own = {text: text for text in texts}
    said_words: Counter[str] = Counter()
    for key, spans in common.items():
        said_words.update(dict.fromkeys(spans, _count_said_words(key)))
        for text, (start, end) in spans.items():
            own[text] = own[text][:start] + " " * (end - start) + own[text][end:]
    return frozenset(
        key
        for block in _gather_blocks(common, own, texts)
        if _has_company(block, said_words)
        for key in choose_wrapping(block, len(block[0].places) / len(texts))
    )


def _has_company(block: list[Stretch], said_words: Counter[str]) -> bool:
    """Whether its rows say something beside it. That may recur too, if it reads as a writer's."""
    inside = sum(_count_said_words(stretch.key) for stretch in block)
    places = block[0].places
    counts = (len(LETTERS.findall(at.own)) + said_words[at.text] - inside for at in places)
    return median(counts) >= MIN_OWN_WORDS


def _count_said_words(key: str) -> int:
    return len(LETTERS.findall(key)) if is_said(key) or STATEMENT.match(key) else 0


def _gather_blocks(
    common: dict[str, Spans], own: dict[str, str], below: Mapping[str, str]
) -> Iterator[list[Stretch]]:
    """The parts of one footer or template are in much the same rows."""
    blocks: dict[str, list[list[str]]] = defaultdict(list)  # by a text that holds all the parts
    for key, spans in sorted(common.items(), key=lambda item: -len(item[1])):
        for block in (block for text in spans for block in blocks.get(text, ())):
            if len(spans.keys() & common[block[0]]) >= MOST * len(common[block[0]]):
                block.append(key)
                break
        else:
            blocks[next(iter(spans))].append([key])
    for first, keys in ((first, keys) for first, listed in blocks.items() for keys in listed):
        stretches = []
        for key in sorted(keys, key=lambda key: common[key][first]):
            spans = {first: common[key][first]} | common[key]
            places = [Place(text, own[text], below[text], *span) for text, span in spans.items()]
            stretches.append(Stretch(key, places))
        yield stretches


def _list_stretches(text: str) -> Iterator[tuple[str, int, int]]:
    for part in _PART.finditer(text):
        start, end = part.span()
        joints = _JOINT.finditer(text, max(start, end - MAX_STRETCH_LENGTH), end)
        count = 1  # of names. Once a stretch has none, neither has a shorter one.
        for at in (start, *(joint.end() for joint in joints)):
            if end - at <= MAX_STRETCH_LENGTH:
                yield _make_key(text[at:end]), at, end
                blanked, count = _FULL_NAME.subn("_", text[at:end]) if count else ("", 0)
                if count and len(_SMALL_WORD.findall(blanked)) >= 2:
                    yield _make_key(blanked), at, end


def _make_key(stretch: str) -> str:
    return _DIGITS.sub("0", " ".join(stretch.lower().split()))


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
