"""A pipeline's vectorizer and its table, and whether that can read the user's texts."""

from collections.abc import Sequence

from spacy.language import Language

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


def ensure_vectorizer(nlp: Language) -> SifVectorizer:
    """Add one if there is none: the embedded table for English, else the pipeline's vectors."""
    if find_vectorizer(nlp) is None:
        use_own = nlp.lang != "en" and nlp.vocab.vectors.size
        nlp.add_pipe("sif_vectorizer", config={"table": "vocab" if use_own else "embedded"})
    return get_vectorizer(nlp)


def find_table(nlp: Language) -> Table:
    """The pipeline's own, else the embedded one."""
    vectorizer = find_vectorizer(nlp)
    return load_embedded_table(str(nlp.lang)) if vectorizer is None else vectorizer.table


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
