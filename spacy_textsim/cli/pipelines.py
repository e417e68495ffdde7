"""The pipelines that commands open."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import TextsimError
from ..io.formats import name_of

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


def load_pipeline_for(texts: list[str], file: Path, model: str | None) -> "Language":
    """The same, unless its table cannot read the file's texts."""
    from ..vectors.pipelines import check_known_words

    nlp = load_bulk_pipeline(model)
    check_known_words(nlp, texts, name_of(file))
    return nlp
