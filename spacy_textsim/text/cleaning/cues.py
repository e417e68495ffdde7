"""A quick test that tells plain text from text which a fixed rule may change."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

_SECOND_BYTES = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
# UTF-8 that was read as Windows-1252, Windows-1251 or Mac Roman, and stray control characters.
MOJIBAKE = rf"[Â-ô][{_SECOND_BYTES}]|Ã |[\x80-\x9f]|вЂ|[РС][°-»ЂЃѓЏЊ]|‚Ä|√[©®†º∂§]"
GREETINGS = (
    "hi|hello|hey|hiya|greetings|dear|good morning|good afternoon|good evening|good day"
    "|to whom it may concern|здравствуйте|привет|добрый день|добрый вечер|доброе утро|你好|您好"
)
_CLOSINGS = (
    "thank|thx|many thanks|cheers|regards|best|kind|warm|sincerely|yours|sent |спасибо|с уважением"
)
_PHRASES = (
    "Sent |Get Outlook|Regards,|Sincerely,|Best regards|Best Regards|Kind regards|Kind Regards"
    "|Thanks,|Many thanks,|Thank you,|This email|This e-mail|This message|This comm"
    "|This trans|This elec|This is an auto|The information|The content|The views"
    "|The opinions|To unsubscribe|If you are not|If you have rec|If you rec"
    "|Please consider the|Please do not reply|You are receiv|You're receiv|You receiv"
    "|From:|[cid:|[image:"
)
# A footer that follows without a gap has one of these.
FOOTER_HINTS = (
    r"©|Ltd|Inc\b|LLC|Tel\b|www\.| \| |e-?mail|E-?mail|his message|recipient|sender|onfidential"
    r"| us | our |Our |print"
)
_START = "\0"
_BATCH, _MIN_BATCH = 4096, 24
_HEAD_LENGTH, _SLOTS = 4, 65521


def _spell(words: str) -> set[str]:
    return {form for word in words.split("|") for form in (word, word.capitalize(), word.upper())}


# A cue is a string, and a pattern for what follows it. None starts with a small letter or a space.
_CUES = {
    "\n": rf"(?:[\r\n]|[ \t]*+(?:[-–—|:>_=*~+#]|[A-Z]{{2,3}}>"
    rf"|(?i:{_CLOSINGS}|br\b|all the|take c)"
    rf"|(?<=[.!?]\n)[A-Z]|(?<=\n)(?=[A-Z©]).{{0,100}}?(?:{FOOTER_HINTS})))",
    "\r": "",
    ">": r"(?<=\0>)(?=.*\n)",
    "<": "[a-zA-Z/!]",
    "&": r"#?\w+;",
    "[": "(?:/|(?i:ext)|(?<=\0.)[A-Z][a-z]+ )",
    ":": "(?:(?:(?<=http:)|(?<=https:))//|(?<=wrote:)|(?<=writes:))",
    "/": r"(?:(?<=\w\.[a-z]{2}/)|(?<=\.com/))",
    "--": "[- ]",
    "@": r"(?<=\w@)[\w-]+\.\w",
    **dict.fromkeys(_PHRASES.split("|"), ""),
    **{f"{stop} {word}": "" for stop in ".!?" for word in _spell(_CLOSINGS)},
    **{f"{stop}  {word}": "" for stop in ".!?" for word in ("Thank", "Regards", "Cheers")},
    **{_START + word + end: "" for word in _spell("hi") for end in " ,.!\n"},
    **{_START + word: r"\b" for word in _spell(GREETINGS) if word.lower() != "hi"},
    **{_START + word: "" for word in _spell("re:|fw:|fwd:|rt @")},
}
_CUE = re.compile(
    "|".join(
        f"{re.escape(first)}(?:{'|'.join(re.escape(cue[1:]) + _CUES[cue] for cue in cues)})"
        for first, cues in groupby(sorted(_CUES), key=lambda cue: cue[0])
    )
)
_MOJIBAKE = re.compile(MOJIBAKE)


def _index_heads() -> tuple[bytes, np.ndarray, np.ndarray]:
    """The cues' first bytes, the first two of the short cues, and a hash table of the heads."""
    heads = [cue[:_HEAD_LENGTH].encode() for cue in _CUES if cue.isascii()]
    firsts = {head[0] for head in heads}
    is_enough, is_head = np.zeros((256, 256), bool), np.zeros(_SLOTS, bool)
    for head in heads:
        if len(head) < _HEAD_LENGTH:
            is_enough.T[tuple(head[:2])] = True
    is_head[[int.from_bytes(head, "little") % _SLOTS for head in heads]] = True
    return bytes(byte in firsts for byte in range(256)), is_enough.ravel(), is_head


_IS_FIRST, _IS_ENOUGH, _IS_HEAD = _index_heads()


def may_be_wrapped(text: str) -> bool:
    return bool(_CUE.search(_START + text) or (not text.isascii() and _MOJIBAKE.search(text)))


def find_suspects(texts: Sequence[str]) -> list[int]:
    """The rows for which `may_be_wrapped` holds."""
    if len(texts) < _MIN_BATCH:
        return [row for row, text in enumerate(texts) if may_be_wrapped(text)]
    return [
        row
        for start in range(0, len(texts), _BATCH)
        for row in (start + _sift(texts[start : start + _BATCH])).tolist()
        if may_be_wrapped(texts[row])
    ]


def _sift(texts: Sequence[str]) -> np.ndarray:
    """The rows that hold the head of a cue, or a character beyond ASCII."""
    joined = _START.join(["", *texts, _START * _HEAD_LENGTH])
    data = joined.encode("ascii", "replace")
    places = np.flatnonzero(np.frombuffer(data.translate(_IS_FIRST), bool))[: -_HEAD_LENGTH - 1]
    heads = np.ndarray(len(data) - _HEAD_LENGTH + 1, "<u4", data, strides=(1,))[places]
    rows = np.cumsum(heads.astype(np.uint8) == 0) - 1
    if rows[-1] >= len(texts):  # A text holds the separator.
        return np.arange(len(texts))
    is_suspect = np.zeros(len(texts), bool)
    if not joined.isascii():
        is_suspect = ~np.frombuffer(bytes(map(str.isascii, texts)), bool)
    is_suspect[rows[_IS_ENOUGH[heads.astype(np.uint16)] | _IS_HEAD[heads % _SLOTS]]] = True
    return np.flatnonzero(is_suspect)
