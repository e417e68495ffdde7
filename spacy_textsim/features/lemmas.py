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


@cache
def _load_lemmatizer() -> Any:
    from simplemma import Lemmatizer

    return Lemmatizer(cache_max_size=0)
