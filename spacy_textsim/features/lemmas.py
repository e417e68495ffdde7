from functools import lru_cache

CACHED_WORDS = 1 << 16


@lru_cache(CACHED_WORDS)
def find_lemma(word: str, lang: str) -> str:
    """The dictionary form, in lower case. A language without a dictionary keeps its forms."""
    import simplemma

    word = word.lower()
    try:
        return simplemma.lemmatize(word, lang).lower().replace("ё", "е")
    except ValueError:
        return word
