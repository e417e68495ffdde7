"""Writing systems."""

from functools import cache
from typing import Any

_MIXED = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}


@cache
def get_script(lang: str) -> str:
    """Its ISO 15924 code, such as "Cyrl"."""
    from langcodes import Language

    return Language.get(lang).maximize().script or "Latn"


def count_other_letters(letters: str, lang: str) -> int:
    """Those of neither the language's script nor the Latin one, which turns up in every other."""
    if max(letters, default="") < "\u0370":
        return 0
    return len(_match_other_letter(get_script(lang)).findall(letters))


@cache
def _match_other_letter(script: str) -> Any:
    import regex

    parts = ["Latin", "Common", *_MIXED.get(script, script).split()]
    return regex.compile("[^" + "".join(rf"\p{{Script={part}}}" for part in parts) + "]")
