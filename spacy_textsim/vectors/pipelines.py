"""A pipeline's vectorizer and its table, and whether that can read the user's texts."""

from collections.abc import Sequence
from functools import cache

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import get_lang_class

from ..core.errors import TextsimError
from ..tables.saved import load_embedded_table
from ..tables.table import Table
from ..text.words import keep_wording
from .sentence_encoder import SentenceEncoder
from .sif_vectorizer import SifVectorizer

SAMPLED_TEXTS = 200
SAMPLED_CHARACTERS = 500
CURE = (
    "For another language, name a sentence-transformers model that knows it with --encoder, or "
    "make a table with `textsim distill` and name it with --model."
)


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
    # It makes no Docs, so it needs none of the tokenizer's rules.
    nlp = get_lang_class(lang)(create_tokenizer=lambda nlp: Tokenizer(nlp.vocab))
    return ensure_vectorizer(nlp)


def ensure_vectorizer(nlp: Language) -> SifVectorizer:
    """Add one if there is none: the embedded table for English, else the pipeline's vectors."""
    if find_vectorizer(nlp) is None:
        use_own = nlp.lang != "en" and nlp.vocab.vectors.size
        nlp.add_pipe("sif_vectorizer", config={"table": "vocab" if use_own else "embedded"})
    return get_vectorizer(nlp)


def find_table(nlp: Language) -> Table:
    """The pipeline's own, else the embedded one."""
    return borrow_vectorizer(nlp).table


def are_mostly_unknown(nlp: Language, texts: Sequence[str]) -> bool:
    """Whether most texts that have words have none that the table knows."""
    if (vectorizer := find_vectorizer(nlp)) is None:
        return False
    sample = texts[:: len(texts) // SAMPLED_TEXTS + 1]
    wordings = [keep_wording(text[:SAMPLED_CHARACTERS]).strip() for text in sample]
    vectors = vectorizer.table.encode(list(filter(None, wordings)))
    return 2 * int(vectors.any(axis=1).sum()) < len(vectors)


def check_known_words(nlp: Language, texts: Sequence[str], source: str) -> None:
    if are_mostly_unknown(nlp, texts):
        raise TextsimError(f"{source}: the '{nlp.lang}' table knows no word of most texts. {CURE}")
