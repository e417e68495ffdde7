"""Finding our components in a user's pipeline."""

import logging
from functools import cache
from typing import Any

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import get_lang_class

from ..errors import TextsimError
from ..linking import walk_parts
from ..tables.table import Table
from .paraphrase_scorer import ParaphraseScorer
from .sif_vectorizer import SifVectorizer

logger = logging.getLogger(__name__)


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


def choose_scoring_pipeline(nlp: Language) -> Language:
    """The pipeline itself if it has a scorer, else the embedded English one."""
    if find_scorer(nlp) is not None:
        return nlp
    if nlp.lang != "en":
        raise TextsimError(
            f"The pipeline has no scorer, and none is embedded for '{nlp.lang}'. Train one with "
            "`textsim train pairs FILE --model PIPELINE -o DIR`."
        )
    return load_embedded_pipeline()


@cache
def load_embedded_pipeline() -> Language:
    # The bulk calls make no Docs, so they need none of the tokenizer's rules.
    nlp = get_lang_class("en")(create_tokenizer=lambda nlp: Tokenizer(nlp.vocab))
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("paraphrase_scorer")
    return nlp


def replace_table(nlp: Language, table: Table) -> None:
    """Give the pipeline a new table, and drop the components that were trained on the old one."""
    vectorizer = ensure_vectorizer(nlp)
    for name, component in reversed(nlp.components):
        if (command := _find_command(component, vectorizer)) and vectorizer.table is not table:
            _drop_trained(nlp, name, command, "table")
    vectorizer.table = table


def remove_component(nlp: Language, name: str, *, will_return: bool = False) -> None:
    """Also drop what was trained with it, and unlink what only names it."""
    provider = nlp.get_pipe(name)
    role = getattr(provider, "role", "")
    for other_name, other in reversed(nlp.components):
        if command := _find_command(other, provider):
            _drop_trained(nlp, other_name, command, f"'{name}'")
        elif getattr(other, role, None) is provider:
            setattr(other, role, None)
            # A vectorizer alone can be linked to a component that is added after it.
            if not (will_return and isinstance(other, SifVectorizer)):
                setattr(other, f"{role}_name", None)
                nlp.get_pipe_config(other_name)[role] = None
                logger.warning(f"'{other_name}' no longer uses '{name}'.")
    nlp.remove_pipe(name)


def _find_command(component: Any, provider: Any) -> str | None:
    """The `train` command that made the component, if it was trained with the provider."""
    parts, role = list(walk_parts(component)), getattr(provider, "role", "")
    if not any(getattr(part, role, None) is provider for part in parts):
        return None
    return next((part.train_command for part in parts if hasattr(part, "train_command")), None)


def _drop_trained(nlp: Language, name: str, command: str, old: str) -> None:
    remove_component(nlp, name)
    logger.warning(
        f"Dropped '{name}', which was trained on the old {old}. To have one again, run "
        f"`textsim train {command}` with this pipeline as --model."
    )
