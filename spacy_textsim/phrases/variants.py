"""Which phrases of a file are one: "card not working" and "cards don't work", for example."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from ..text.words import find_lemma
from .keyphrase import Keyphrase
from .ranker.word_classes import Word, load_classes

# A hyphen or a space between two digits tells numbers apart.
_GAP = re.compile(r"(?<!\d)[\s\-‐‑]+|[\s\-‐‑]+(?!\d)")
_DENIES = Word.NEGATION | Word.FAILURE
_FILLS = Word.AUXILIARY | Word.DETERMINER | Word.INFINITIVE | Word.LIGHT_VERB
_NEGATED = "¬"


def key_variants(
    texts: Sequence[str], found: Sequence[Sequence[Keyphrase]], lang: str
) -> dict[str, str]:
    """A key for each spelling, which its variants share."""
    # "Windows" is no plural of "window", if the file writes it as a name inside sentences.
    votes: Counter[str] = Counter()
    for text, phrases in zip(texts, found, strict=True):
        for word, start, *_ in phrases:
            if word.isalpha() and text[max(start - 2, 0) : start].strip().islower():
                votes[word.lower()] += 1 if word[0].isupper() else -1
    return {
        phrase: phrase.lower() if votes[phrase.lower()] > 1 else "".join(_reduce(phrase, lang))
        for phrase in {one.text for phrases in found for one in phrases}
    }


def _reduce(phrase: str, lang: str) -> Iterator[str]:
    plain = unicodedata.normalize("NFC", phrase).replace("’", "'")
    listed, words = load_classes(lang), _GAP.split(plain)
    classes = [listed.get(word.lower(), 0) for word in words]
    is_negated = any(own & Word.NEGATION for own in classes) or any(
        own & Word.FAILURE and after & Word.INFINITIVE
        for own, after in zip(classes, classes[1:], strict=False)
    )
    for place, (word, own) in enumerate(zip(words, classes, strict=True), 1):
        if is_negated and own & _DENIES:
            yield _NEGATED
        elif not (is_negated and own & _FILLS and place < len(words)):
            yield _find_base(word, lang, is_negated)


def _find_base(word: str, lang: str, may_be_verb: bool) -> str:
    """Outside a negation an English word loses only its plural: "booking" is not "book"."""
    is_inflected = may_be_verb or lang != "en" or word.endswith("s")
    is_plain = word.isalpha() and not (word.isupper() and len(word) < 5)
    if word[:-1].isupper() and word.endswith("s"):
        return word[:-1].lower()
    return find_lemma(word, lang) if is_inflected and is_plain else word.lower()
