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


def load_pipeline_for(
    texts: list[str], file: Path, model: str | None, encoder: str | None
) -> "Language":
    """The same, unless neither its table nor a named encoder can read the file's texts."""
    from ..vectors.job_encoder import check_readable, choose_encoder

    nlp = load_bulk_pipeline(model)
    check_readable(nlp, choose_encoder(nlp, encoder), texts, name_of(file))
    return nlp
