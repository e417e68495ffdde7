from collections.abc import Sequence

import numpy as np
from spacy.attrs import ORTH
from spacy.tokens import Doc

from .spelling import Speller


def respell(docs: Sequence[Doc], speller: Speller) -> list[Doc]:
    """The Docs, with a bare stand-in of as many tokens for each that has a typo."""
    keys = [doc.to_array(ORTH).tolist() for doc in docs]
    words = {key: docs[0].vocab.strings[key] for key in set().union(*keys)}
    mended = {key: new for key, word in words.items() if (new := speller.correct(word)) != word}
    spelled = list(docs)
    for place, doc in enumerate(docs):
        if not mended.keys().isdisjoint(keys[place]):
            forms = [mended.get(key) or words[key] for key in keys[place]]
            spelled[place] = Doc(doc.vocab, forms, doc.to_array("SPACY").astype(np.bool_).tolist())
    return spelled
