"""Parsed Docs with no parser: written out, or made by a toy component."""

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_textsim.tables.word_vectors import build_word_table


def parse(vocab, sentence, leave_out=()):
    """From "word/POS/head/label" items. A word that ends in + has no space after it."""
    words, pos, heads, deps = zip(*(item.split("/") for item in sentence.split()), strict=True)
    given = {"pos": list(pos), "heads": list(map(int, heads)), "deps": list(deps)}
    return Doc(
        vocab,
        [word.removesuffix("+") for word in words],
        [not word.endswith("+") for word in words],
        **{name: values for name, values in given.items() if name not in leave_out},
    )


@Language.component("toy_tagger")
def tag_nouns(doc):
    """Every word but a stop word is a noun. It counts its calls."""
    tag_nouns.calls += 1
    for token in doc:
        token.pos_ = "NOUN" if token.is_alpha and not token.is_stop else "DET"
    return doc


tag_nouns.calls = 0


def make_expanding(vectors=None, lang="en", **settings):
    """A pipeline and its expander, on the embedded table or on the vectors of a dict."""
    nlp = spacy.blank(lang)
    nlp.add_pipe("toy_tagger")
    vectorizer = nlp.add_pipe("sif_vectorizer")
    if vectors:
        rows = np.array(list(vectors.values()), np.float32)
        vectorizer.table = build_word_table(list(vectors), rows, lang)
    return nlp, nlp.add_pipe("semantic_unit_expander", config=settings)
