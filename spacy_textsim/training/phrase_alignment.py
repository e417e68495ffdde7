"""Finding a text's listed phrases among its tokens."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate

from spacy.language import Language
from spacy.tokens import Doc

from ..features.lemmas import find_lemma

Bounds = tuple[int, int]


class _JoinedWords:
    """Words without their spaces, so that a match does not depend on how a phrase is tokenised."""

    def __init__(self, words: Sequence[str]) -> None:
        self.text = "".join(words)
        ends = list(accumulate(map(len, words)))
        self.starts = {ends[at] - len(word): at for at, word in enumerate(words) if word}
        self.ends = {ends[at]: at + 1 for at, word in enumerate(words) if word}

    def find(self, phrase: str) -> Iterator[Bounds]:
        at = self.text.find(phrase) if phrase else -1
        while at >= 0:
            if at in self.starts and at + len(phrase) in self.ends:
                yield self.starts[at], self.ends[at + len(phrase)]
            at = self.text.find(phrase, at + 1)


def _fold(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("ё", "е").split())


def _list_lemmas(doc: Doc, lang: str) -> list[str]:
    return ["" if token.is_space else _fold(find_lemma(token.text, lang)) for token in doc]


def align_phrases(doc: Doc, phrases: Sequence[str], nlp: Language) -> list[list[Bounds]]:
    """The first token and the end of each phrase's every occurrence, by form or by lemma.

    A single word that occurs as it is listed is not also sought in other forms.
    """
    forms, lemmas, found = _JoinedWords([_fold(token.text) for token in doc]), None, []
    for phrase in phrases:
        places = set(forms.find(_fold(phrase)))
        if not places or " " in phrase:
            lemmas = lemmas or _JoinedWords(_list_lemmas(doc, str(nlp.lang)))
            places.update(lemmas.find("".join(_list_lemmas(nlp.make_doc(phrase), str(nlp.lang)))))
        found.append(sorted(places))
    return found
