"""HTML and forum tags, told from the tags that a writer talks about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple

from .draft import Edit, Kind


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_UNSEEN = _names("head style script title xml svg noscript template")
_BLOCKS = _names(
    "html body p div br hr li ul ol dl dt dd table tbody thead tfoot tr td th caption h1 h2 h3 h4"
    " h5 h6 pre blockquote center section article header footer main nav aside address figure"
    " figcaption details summary form meta link col colgroup"
)
_INLINE = _names(
    "a b i u s em strong span font small big sub sup code tt kbd mark del ins strike abbr cite q"
    " label img wbr nobr time button picture o:p"
)
_KNOWN = _UNSEEN | _BLOCKS | _INLINE
# Without them the text would say something else: 10<sup>2</sup> is not 102.
_MEANINGFUL = _names("s del strike sub sup")

# The parser sees no other "<", so it never searches far for the end of a tag.
_STRAY = re.compile(
    r"""<(?!/?[a-z][\w:]*+(?:[\s/](?:="[^"<]*+"|='[^'<]*+'|[^<>"'])*+)?>|!--|!doctype[^<>]*+>)""",
    re.IGNORECASE,
)
_NAMED_BEFORE = re.compile(r"\b(?:the|an?|use|using|of|with|without|empty) $", re.IGNORECASE)
_NAMED_AFTER = re.compile(r" (?:tags?|elements?)\b| (?:and|or|\.\.\.) </")
_TALKS_OF_CODE = re.compile(r"(?i)\A.{0,300}?\b(?:css|html|php|javascript|jquery|new ?line)\b")
_MID_SENTENCE = re.compile(r"[a-z] \| [a-z]")
_INTRODUCED = re.compile(r"(?<!wrote):(?:\s|<[^<>]*>)*$")
_LEADS_UP = re.compile(r"(?:[a-z] |:\s+)\Z")
_HIDDEN = re.compile(r"display: ?none")
_FORUM_TAG = re.compile(r"\[(/?)(b|i|u|url|color|size|font|center|quote)(?:=([^\[\]]*))?\]", re.I)
_PICTURE = re.compile(r"\[(?:cid:|image: )[^\[\]\n]*\]")
# It stands in for a quote, so that the answer below is not taken for the earlier message.
_QUOTE_MARK = "\n>\n"


class Tag(NamedTuple):
    name: str
    start: int
    end: int
    attributes: dict[str, str | None]


class _Reader(HTMLParser):
    """Lists elements as their two tags, or as one tag where the other is missing."""

    CDATA_CONTENT_ELEMENTS = RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc, assignment]

    def __init__(self, text: str) -> None:
        super().__init__()
        self.pairs: list[tuple[Tag, Tag]] = []
        self.singles: list[Tag] = []
        self.comments: list[tuple[int, int]] = []
        self.code: list[tuple[int, int]] = []  # elements that HTML does not have
        self._open: dict[str, list[Tag]] = defaultdict(list)
        # On one line, the parser's column is an offset.
        self._text = _STRAY.sub(" ", text).replace("\n", " ")
        closed = max(self._text.rfind("-->"), 0)
        self.feed(self._text[:closed] + self._text[closed:].replace("<!--", "    "))
        self.singles += [tag for name in _KNOWN & self._open.keys() for tag in self._open[name]]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start = self.getpos()[1]
        end = start + len(self.get_starttag_text() or "")
        self._open[tag].append(Tag(tag, start, end, dict(attrs)))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        closing = Tag(tag, *self._find_span(), {})
        if self._open[tag] and tag not in _KNOWN:
            start = self._open[tag].pop().start
            if ":" not in tag and self._text[start - 1].isspace():
                self.code.append((start, closing.end))
        elif self._open[tag]:
            self.pairs.append((self._open[tag].pop(), closing))
        elif tag in _KNOWN:
            self.singles.append(closing)

    def handle_comment(self, data: str) -> None:
        self.comments.append(self._find_span(len(data) + len("<!--")))

    def handle_decl(self, decl: str) -> None:
        self.comments.append(self._find_span())

    def _find_span(self, skipped: int = 0) -> tuple[int, int]:
        start = self.getpos()[1]
        return start, self._text.find(">", start + skipped) + 1


def strip_html(text: str) -> Iterable[Edit]:
    if "<" not in text or ">" not in text:
        return ()
    page, is_prose = _Reader(text), not text.lstrip().startswith("<")
    edits = _strip_page(text, page, is_prose)
    if not (is_prose and page.code):
        return edits
    # The writer has pasted XML, whose <title> and <link> are not markup.
    first, last = min(page.code)[0], page.code[-1][1]
    return (edit for edit in edits if not first < edit.start < last)


def _strip_page(text: str, page: _Reader, is_prose: bool) -> Iterator[Edit]:
    pairs = [
        pair
        for pair in page.pairs
        if not (_is_talked_about(text, *pair) or (is_prose and _is_shown(text, *pair)))
    ]
    for opening, closing in pairs:
        if kind := _classify_unread(text, opening):
            detail = "" if kind == Kind.MARKUP else None
            new = _QUOTE_MARK if kind == Kind.QUOTE else "\n"
            yield Edit(opening.start, closing.end, kind, new, detail)
        else:
            yield from (_remove(text, opening), _remove(text, closing))
    for tag in page.singles:
        if _is_lone_markup(text, tag, bool(pairs)):
            yield _remove(text, tag)
    for start, end in page.comments:
        if pairs or not _stands_mid_sentence(text, start, end):
            yield Edit(start, end, Kind.MARKUP, "", "")


def strip_forum_tags(text: str) -> Iterator[Edit]:
    tags = list(_FORUM_TAG.finditer(text))
    closed = {tag[2].lower() for tag in tags if tag[1]}  # "a[i]" is no tag.
    quote_start = None
    for tag in tags:
        name = tag[2].lower()
        if name == "quote" and not tag[1]:
            quote_start = tag.start()
        elif name == "quote" and quote_start is not None:
            yield Edit(quote_start, tag.end(), Kind.QUOTE, _QUOTE_MARK)
        elif name in closed:
            yield Edit(*tag.span(), Kind.MARKUP, "", (name == "url" and tag[3]) or "")
    yield from (Edit(*found.span(), Kind.MARKUP) for found in _PICTURE.finditer(text))


def _remove(text: str, tag: Tag) -> Edit:
    new = "\n" if tag.name in _BLOCKS else " " if tag.name == "img" else ""
    if tag.name in _MEANINGFUL:
        marked = (
            text[tag.end : tag.end + 20].partition("<")[0] if text[tag.start + 1] != "/" else ""
        )
        return Edit(tag.start, tag.end, Kind.MARKUP, new, f"{tag.name} {marked}")
    is_unseen = tag.name == "link" or tag.attributes.get("width") in ("0", "1")  # a tracking pixel
    addresses = (tag.attributes.get(name) for name in ("href", "src") if not is_unseen)
    return Edit(tag.start, tag.end, Kind.MARKUP, new, " ".join(filter(None, addresses)))


def _classify_unread(text: str, tag: Tag) -> Kind | None:
    """The kind of an element that goes with all that it holds."""
    if tag.name in _UNSEEN or _HIDDEN.search(tag.attributes.get("style") or ""):
        return Kind.MARKUP
    if tag.name == "blockquote" and not _INTRODUCED.search(text, max(tag.start - 80, 0), tag.start):
        return Kind.QUOTE
    return Kind.SIGNATURE if "signature" in (tag.attributes.get("class") or "") else None


def _is_talked_about(text: str, opening: Tag, closing: Tag) -> bool:
    if _NAMED_AFTER.match(text, opening.end) and text[opening.start - 1] == " ":
        return True
    if text[opening.end : closing.start] in ("...", " ") and text[opening.start - 1] in " (":
        return True
    return opening.name not in _INLINE and _stands_mid_sentence(text, opening.start, closing.end)


def _is_shown(text: str, opening: Tag, closing: Tag) -> bool:
    """Whether a sentence leads up to an element that would leave no trace."""
    is_lost = opening.end == closing.start or _classify_unread(text, opening) == Kind.MARKUP
    is_alone = not text.startswith("<", closing.end)
    return (
        is_lost
        and is_alone
        and bool(_LEADS_UP.search(text, max(opening.start - 5, 0), opening.start))
    )


def _stands_mid_sentence(text: str, start: int, end: int) -> bool:
    before = text[max(start - 2, 0) : start] or "a "
    return bool(_MID_SENTENCE.fullmatch(f"{before}|{text[end : end + 2]}"))


def _is_lone_markup(text: str, tag: Tag, is_page: bool) -> bool:
    before, after = text[max(tag.start - 9, 0) : tag.start], text[tag.end : tag.end + 1]
    is_spaced = before[-1:] in " \"'(" and after in " \"').,?"
    if _NAMED_AFTER.match(text, tag.end) or (is_spaced and _NAMED_BEFORE.search(before)):
        return False
    if tag.name == "br":
        is_in_sentence = _stands_mid_sentence(text, tag.start, tag.end)
        return is_page or not (is_in_sentence and (not before or _TALKS_OF_CODE.search(text)))
    if tag.name == "img":
        return "src" in tag.attributes and not _stands_mid_sentence(text, tag.start, tag.end)
    is_glued = after.isalnum() or after == "<" or text[tag.start + 1] == "/"
    return not is_spaced and (is_page or (tag.name in _BLOCKS and is_glued))
