"""Links that say nothing to a reader, and the marks of passing a post on."""

import re
from collections.abc import Iterator

from .draft import Edit, Kind

_SHORTENERS = (
    r"(?:t\.co|bit\.ly|goo\.gl|ow\.ly|buff\.ly|is\.gd|lnkd\.in|fb\.me|amzn\.to|youtu\.be|dlvr\.it"
    r"|ift\.tt|rb\.gy|cutt\.ly|t\.ly|tinyurl\.com|pic\.twitter\.com)/"
)
_LINK = re.compile(
    rf"(?:https?://|(?<![\w./])(?={_SHORTENERS}))(?P<address>[^\s<>\"()\[\]]*[\w/=…])"
)
_OPAQUE = re.compile(
    rf"{_SHORTENERS}"
    # Any short host with one key of mixed case and digits.
    r"|[\w-]{1,8}\.\w{2,7}/(?=\w*\d)(?=\w*[a-z])(?=\w+[A-Z])[^\W_]{5,12}$"
    r"|(?:click|clicks|track|tracking|trk|links?|url\d+)\.[^/]+\.\w+/."
    r"|[^/]*\b(?:list-manage\.com|sendgrid\.net|safelinks\.protection|urldefense)\b"
)
_TRACKING = re.compile(r"[?&](?:utm_\w+|[fg]clid|msclkid|igshid|mc_[ce]id|mkt_tok|_hs\w+)=[^&#]*")
_VIA = re.compile(r" via @\w+$")
_PASSED_ON = re.compile(
    r" *(?:(?:RT @\w+(?::|(?= ))|(?:R[Ee]|F[Ww][Dd]?):(?= )|\[(?i:ext|external)\]) *)+"
)


def strip_links(text: str) -> Iterator[Edit]:
    if "/" not in text:
        return
    for link in _LINK.finditer(text):
        start, end = link.span()
        if _OPAQUE.match(link["address"]):
            is_bracketed = text[start - 1 : start] + text[end : end + 1] in ("()", "<>", "[]")
            yield Edit(start - is_bracketed, end + is_bracketed, Kind.LINK, "", link["address"])
        else:
            for found in _TRACKING.finditer(text, start, end):
                yield Edit(*found.span(), Kind.LINK, "", "")


def strip_passing_marks(text: str) -> Iterator[Edit]:
    """A reply or a repost is not its original, so these marks carry something."""
    if found := _PASSED_ON.match(text):
        yield Edit(*found.span(), Kind.HEADER)
    if found := _VIA.search(text):
        yield Edit(*found.span(), Kind.HEADER)
