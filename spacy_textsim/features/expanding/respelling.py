import random
from collections.abc import Sequence

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

from .spelling import Speller

_MIN_MISSPELT_LENGTH = 4
_SENTENCE_ENDS = frozenset(".?!\n")


def respell(docs: Sequence[Doc], speller: Speller, typo_rate: float = 0.0) -> list[Doc]:
    """The Docs, with a bare stand-in of as many tokens for each that has a typo.

    For training, a share of them first get a typo, so that a model meets those that are not mended.
    """
    keys = [doc.to_array(ORTH).tolist() for doc in docs]
    words = {key: docs[0].vocab.strings[key] for key in set().union(*keys)}
    spelled = list(docs)
    for place, doc in enumerate(docs):
        written = [words[key] for key in keys[place]]
        opens = [before in _SENTENCE_ENDS for before in [".", *written]]
        forms = list(map(speller.correct, written, opens))
        if typo_rate and random.random() < typo_rate:
            _misspell_one(forms, opens, speller)
        if forms != written:
            spelled[place] = Doc(doc.vocab, forms, (doc.to_array(SPACY) != 0).tolist())
    return spelled


def _misspell_one(forms: list[str], opens: list[bool], speller: Speller) -> None:
    places = [i for i, f in enumerate(forms) if len(f) >= _MIN_MISSPELT_LENGTH and f.isalpha()]
    if places and len(speller.letters):
        place, letter = random.choice(places), chr(random.choice(speller.letters.tolist()))
        at = random.randrange(len(forms[place]))
        head, rest = forms[place][:at], forms[place][at:]
        edits = [rest[1:], letter + rest, letter + rest[1:], rest[1::-1] + rest[2:]]
        forms[place] = speller.correct(head + random.choice(edits), opens[place])
