import re
from functools import cache, lru_cache
from typing import Any

CACHED_WORDS = 1 << 16


@lru_cache(CACHED_WORDS)
def find_lemma(word: str, lang: str) -> str:
    """The dictionary form, in lower case. A language without a dictionary keeps its forms."""
    word = word.lower()
    try:
        return _load_lemmatizer().lemmatize(word, lang).lower().replace("ё", "е")
    except ValueError:
        return word


@lru_cache(CACHED_WORDS)
def is_in_dictionary(word: str, lang: str) -> bool | None:
    """None for a language without a dictionary."""
    from simplemma import is_known

    try:
        return is_known(word, lang)
    except ValueError:
        return None


@cache
def _load_lemmatizer() -> Any:
    from simplemma import Lemmatizer

    return Lemmatizer(cache_max_size=0)


_NOT_WORDING = re.compile(r"https?://\S+|@\w+|[\W\d_]+")


def keep_wording(text: str) -> str:
    """The text with spaces for its links, handles, digits and punctuation."""
    return _NOT_WORDING.sub(" ", text)
