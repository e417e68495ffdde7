"""Docs with their phrases as spans: found among the tokens, or read from a .spacy file."""

import logging
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span

from ...core.errors import TextsimError
from ...text.words import find_lemma
from ..keyphrase import KEY, LABEL, Bounds

logger = logging.getLogger(__name__)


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


def _align_phrases(doc: Doc, phrases: Sequence[str], nlp: Language) -> list[list[Bounds]]:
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


def make_phrase_docs(
    texts: Sequence[str], phrases: Sequence[Sequence[str]], nlp: Language, source: str
) -> list[Doc]:
    docs, missing = [], []
    for number, (text, listed) in enumerate(zip(texts, phrases, strict=True), 1):
        if len(text) > nlp.max_length:
            raise TextsimError(
                f"{source}: row {number}: the text has over {nlp.max_length:,} characters."
            )
        doc = nlp.make_doc(text)
        found = _align_phrases(doc, listed, nlp)
        missing += [(number, one) for one, places in zip(listed, found, strict=True) if not places]
        bounds = sorted({place for places in found for place in places})
        doc.spans[KEY] = [Span(doc, start, end, LABEL) for start, end in bounds]
        docs.append(doc)
    if missing:
        logger.warning(
            f"{source}: {len(missing):,} of {sum(map(len, phrases)):,} phrases are not in their "
            f"texts by form or lemma, such as {missing[0][1]!r:.60} in row {missing[0][0]}."
        )
    return docs


def read_span_docs(path: Path, nlp: Language, key: str | None) -> list[Doc]:
    """The Docs of a .spacy file that have the span group named, "keyphrases", or its only one."""
    try:
        docs = list(DocBin().from_disk(path).get_docs(nlp.vocab))
    except (OSError, ValueError, KeyError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not a DocBin"
        raise TextsimError(f"{path}: cannot read it: {cause}.") from error
    keys = sorted({name for doc in docs for name in doc.spans})
    key = key or (keys[0] if len(keys) == 1 else KEY)
    if key not in keys:
        raise TextsimError(
            f"{path}: no Doc has the span group {key!r}. Name one of {keys} with --label-column."
        )
    docs = [doc for doc in docs if key in doc.spans]
    for doc in docs:
        doc.spans[KEY] = list(doc.spans[key])
    return docs
