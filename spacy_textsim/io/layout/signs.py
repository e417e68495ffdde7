"""What tells a column's name from a value, and a text from a label or a number."""

import re
from collections.abc import Sequence
from typing import Any

from ..cells import as_text, is_blank
from ..columns import folded

DEFAULT_NAMES = ("text", "text1")
TEXT_WORDS = frozenset(
    """text comment message body content description review feedback question answer response
    reply remark note sentence utterance query title subject summary headline post tweet complaint
    suggestion verbatim reason detail abstract
    kommentar nachricht beschreibung texte commentaire texto comentario mensaje descripción
    текст комментарий сообщение отзыв описание вопрос 文本 内容 评论 问题 描述 标题""".split()  # noqa: SIM905
)
# These may stand before a word for text. "No comment" and "Great post" are values.
QUALIFIERS = TEXT_WORDS | frozenset(
    "customer user your product ticket issue survey additional free open full raw".split()  # noqa: SIM905
)
LABEL_WORDS = frozenset(
    """id label category class intent tag keyphrase topic type status channel lang language score
    rating date time timestamp created url""".split()  # noqa: SIM905
)
PERSON_WORDS = frozenset(["name", "customer", "user", "username", "author", "agent", "respondent"])

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff"  # Thai, kana, Chinese
# Two words, or a run of a script that is written without spaces.
PHRASE = re.compile(rf"[^\W\d_]\S*\s+\S*[^\W\d_]|[{UNSPACED}]{{4}}")
LETTER, DIGIT = re.compile(r"[^\W\d_]"), re.compile(r"\d")
SAMPLED_CHARACTERS = 200


def is_text_name(name: str) -> bool:
    """As in "Comments", "customerFeedback", "sentence_2" and "Your remark"."""
    *qualifiers, last = _split_name(name)
    return _is_among(last, TEXT_WORDS) and QUALIFIERS.issuperset(qualifiers)


def is_label_name(name: str) -> bool:
    """As in "ID", "tags" and "Ticket id"."""
    *qualifiers, last = _split_name(name)
    return _is_among(last, LABEL_WORDS) and QUALIFIERS.issuperset(qualifiers)


def may_name_people(name: str) -> bool:
    return _is_among(_split_name(name)[-1], PERSON_WORDS)


def is_usual_name(name: str) -> bool:
    return is_text_name(name) or is_label_name(name)


def has_default_name(row: Sequence[Any]) -> bool:
    return any(folded(as_text(cell)) in DEFAULT_NAMES for cell in row)


def is_phrase(cell: Any) -> bool:
    return isinstance(cell, str) and bool(PHRASE.search(cell, 0, SAMPLED_CHARACTERS))


def is_code(cell: Any) -> bool:
    """A number, a date or an id such as T-1001."""
    return not is_phrase(cell) and bool(DIGIT.search(as_text(cell), 0, SAMPLED_CHARACTERS))


def is_number(cell: Any) -> bool:
    """Or a date in digits."""
    return is_code(cell) and not LETTER.search(as_text(cell))


def measure_width(row: Sequence[Any]) -> int:
    """Up to the last filled cell."""
    return max((number for number, cell in enumerate(row, 1) if not is_blank(cell)), default=0)


def _split_name(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.strip()[:SAMPLED_CHARACTERS])
    return re.split(r"[ _.-]+", re.sub(r"[ _]?\d$|[ _][ab]$", "", spaced.casefold()))


def _is_among(word: str, words: frozenset[str]) -> bool:
    return word in words or word.removesuffix("s") in words
