"""A pipeline's vectorizer and encoder, and its table."""

from functools import cache

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import get_lang_class

from ..core.errors import TextsimError
from ..tables.saved import load_embedded_table
from ..tables.table import Table
from .sentence_encoder import SentenceEncoder
from .sif_vectorizer import SifVectorizer


def find_vectorizer(nlp: Language) -> SifVectorizer | None:
    return next((pipe for _, pipe in nlp.components if isinstance(pipe, SifVectorizer)), None)


def find_encoder(nlp: Language) -> SentenceEncoder | None:
    return next((pipe for _, pipe in nlp.components if isinstance(pipe, SentenceEncoder)), None)


def get_vectorizer(nlp: Language) -> SifVectorizer:
    vectorizer = find_vectorizer(nlp)
    if vectorizer is None:
        raise TextsimError("The pipeline has no vectorizer. Call nlp.add_pipe('sif_vectorizer').")
    return vectorizer


def borrow_vectorizer(nlp: Language) -> SifVectorizer:
    """The pipeline's own, else one with the embedded table. The pipeline stays as it is."""
    return find_vectorizer(nlp) or _make_embedded_vectorizer(str(nlp.lang))


@cache
def _make_embedded_vectorizer(lang: str) -> SifVectorizer:
    load_embedded_table(lang)
    return ensure_vectorizer(make_bulk_pipeline(lang))


def make_bulk_pipeline(lang: str) -> Language:
    """The bulk calls make no Docs, so they need none of the tokenizer's rules."""
    return get_lang_class(lang)(create_tokenizer=lambda nlp: Tokenizer(nlp.vocab))


def ensure_vectorizer(nlp: Language) -> SifVectorizer:
    """Add one if there is none: the embedded table for English, else the pipeline's vectors."""
    if find_vectorizer(nlp) is None:
        use_own = nlp.lang != "en" and nlp.vocab.vectors.size
        nlp.add_pipe("sif_vectorizer", config={"table": "vocab" if use_own else "embedded"})
    return get_vectorizer(nlp)


def find_table(nlp: Language) -> Table:
    """The pipeline's own, else the embedded one."""
    return borrow_vectorizer(nlp).table
