"""The pipelines that commands open."""

from typing import TYPE_CHECKING

from ..core.errors import TextsimError

if TYPE_CHECKING:
    from spacy.language import Language


def open_pipeline(model: str | None, lang: str | None = None) -> "Language":
    import spacy

    try:
        nlp = spacy.load(model) if model else spacy.blank(lang or "en")
    except (OSError, ImportError, ValueError) as error:
        what = f"the pipeline '{model}'" if model else f"the language '{lang}'"
        raise TextsimError(f"Cannot load {what}: {str(error).strip().splitlines()[0]}") from error
    if lang not in (None, nlp.lang):
        raise TextsimError(f"--lang is '{lang}', but --model is a pipeline for '{nlp.lang}'.")
    return nlp


def load_pipeline(model: str | None, lang: str | None = None) -> "Language":
    """The pipeline, with a vectorizer added if it has none."""
    from ..vectors.pipelines import ensure_vectorizer

    nlp = open_pipeline(model, lang)
    ensure_vectorizer(nlp)
    return nlp


def load_bulk_pipeline(model: str | None) -> "Language":
    """For commands that make no Docs and save no pipeline, and so can start sooner."""
    from ..pairs.pipelines import load_embedded_pipeline

    return load_pipeline(model) if model else load_embedded_pipeline()
