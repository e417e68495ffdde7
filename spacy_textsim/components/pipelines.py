"""Finding our components in a user's pipeline."""

from spacy.language import Language

from ..errors import TextsimError
from .paraphrase_scorer import ParaphraseScorer
from .sif_vectorizer import SifVectorizer


def find_vectorizer(nlp: Language) -> SifVectorizer | None:
    return next((pipe for _, pipe in nlp.components if isinstance(pipe, SifVectorizer)), None)


def find_scorer(nlp: Language) -> ParaphraseScorer | None:
    return next((pipe for _, pipe in nlp.components if isinstance(pipe, ParaphraseScorer)), None)


def get_vectorizer(nlp: Language) -> SifVectorizer:
    vectorizer = find_vectorizer(nlp)
    if vectorizer is None:
        raise TextsimError("The pipeline has no vectorizer. Call nlp.add_pipe('sif_vectorizer').")
    return vectorizer


def get_scorer(nlp: Language) -> ParaphraseScorer:
    scorer = find_scorer(nlp)
    if scorer is None:
        raise TextsimError("The pipeline has no scorer. Call nlp.add_pipe('paraphrase_scorer').")
    return scorer


def ensure_vectorizer(nlp: Language) -> SifVectorizer:
    """Add one if there is none: the embedded table for English, else the pipeline's vectors."""
    if find_vectorizer(nlp) is None:
        use_own = nlp.lang != "en" and nlp.vocab.vectors.size
        nlp.add_pipe("sif_vectorizer", config={"table": "vocab" if use_own else "embedded"})
    return get_vectorizer(nlp)
