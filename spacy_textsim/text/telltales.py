"""Words that are common in some other language and rare in this one."""

import unicodedata
from functools import cache
from importlib.resources import files

from .scripts import get_script
from .shares import load_shares, read_shares

COMMON_SHARE, MIN_RATIO = 6e-5, 50


def get_own_share(word: str, lang: str) -> float:
    """Names and loans count as the language's own with their accents or without: josé, jose."""
    shares = load_shares(lang)
    bare = "".join(filter(str.isalpha, unicodedata.normalize("NFD", word)))
    return max(shares.get(word), shares.get(bare))


@cache
def load_telltales(lang: str) -> frozenset[str]:
    """The package holds the English ones, because finding them takes half a second."""
    path = files("spacy_textsim") / "data" / lang / "telltales.txt"
    return frozenset(path.read_text("utf-8").split() if path.is_file() else find_telltales(lang))


def find_telltales(lang: str) -> set[str]:
    """There are none for a language without a list: any word might be its own."""
    import wordfreq

    if not load_shares(lang):
        return set()
    scripts = {"Latn", get_script(lang)}
    others = [name for name in wordfreq.available_languages("small") if get_script(name) in scripts]
    return {
        word
        for other in others
        for word, share in read_shares(other).items()
        if share >= COMMON_SHARE
        and word.isalpha()
        and share >= MIN_RATIO * get_own_share(word, lang)
    }
