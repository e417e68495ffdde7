"""Numbers that a workbook shows with leading zeros: postcodes, ids and phone numbers."""

import operator
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

from ..cells import ShownNumber

SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])+')
TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.')
CONDITION = re.compile(r"\[([<>]=?|=)(\d+)\]")
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
PLAIN_SIGNS = "0#.-+/():$ "  # any other makes a date, a percentage, an exponent or thousands


def pads_with_zeros(code: str) -> bool:
    """As these formats do: 00000, 000-00-0000, "ID-"0000, 0#" "##" "##, 000.00."""
    return any(map(_parse, SECTION.findall(code)))


def show(cell: Any, code: str) -> Any:
    """The text that Excel shows for a number in such a format, though never rounded."""
    if type(cell) not in (int, float) or not (tokens := _parse(_choose_section(cell, code))):
        return cell
    point = tokens.index(".") if "." in tokens else len(tokens)
    digits, _, fraction = format(Decimal(str(abs(cell))), "f").partition(".")
    first = min(at for at, token in enumerate(tokens) if token in ("0", "#"))
    shown = ""
    for at in reversed(range(point)):
        if tokens[at] in ("0", "#"):
            cut = 0 if at == first else -1  # the first place takes all the digits that are left
            shown, digits = (digits[cut:] or tokens[at].strip("#")) + shown, digits[:cut]
        else:
            shown = _spell(tokens[at]) + shown
    fraction = fraction.ljust(tokens[point:].count("0"), "0")
    suffix = "".join(_spell(token) for token in tokens[point + 1 :] if token not in ("0", "#"))
    return ShownNumber("-" * (cell < 0) + shown + "." * bool(fraction) + fraction + suffix, cell)


def _choose_section(number: float, code: str) -> str:
    for section in SECTION.findall(code):
        condition = CONDITION.search(section)
        if not condition or COMPARISONS[condition[1]](number, int(condition[2])):
            return section
    return ""


@lru_cache(maxsize=256)
def _parse(section: str) -> tuple[str, ...]:
    """The tokens, or none unless a zero stands before the place of the units."""
    tokens = tuple(TOKEN.findall(section))
    signs = "".join(token for token in tokens if len(token) == 1)
    places = re.sub("[^0#]", "", signs.partition(".")[0])
    is_plain = set(signs) <= set(PLAIN_SIGNS) and signs.count(".") <= 1
    return tokens if is_plain and "0" in places[:-1] else ()


def _spell(token: str) -> str:
    if token[0] in "[_*":  # a colour or a condition, or room that Excel leaves
        return ""
    return token[1:-1] if token[0] == '"' else token[-1]
