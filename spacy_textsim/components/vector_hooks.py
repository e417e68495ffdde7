"""`.vector` and `.similarity` of Doc, Span and Token, served by a vectorizer."""

import multiprocessing
from typing import TYPE_CHECKING

import numpy as np
from spacy.tokens import Doc

from ..errors import TextsimError
from .texts import Text

if TYPE_CHECKING:
    from .sif_vectorizer import SifVectorizer


def install_hooks(doc: Doc, vectorizer: "SifVectorizer") -> None:
    worker_task = getattr(multiprocessing.current_process(), "_target", None)
    if getattr(worker_task, "__module__", None) == "spacy.language":
        raise TextsimError(
            "`override_vectors` conflicts with `n_process`: spaCy drops hooks between processes. "
            f"Use one process, or read doc._.{vectorizer.key}_vector instead."
        )

    def get_norm(text: Text) -> float:
        return float(np.linalg.norm(vectorizer.encode(text)))

    for hooks in (doc.user_hooks, doc.user_span_hooks, doc.user_token_hooks):
        hooks["vector"] = vectorizer.encode
        hooks["similarity"] = vectorizer.similarity
        hooks["vector_norm"] = get_norm
        hooks["has_vector"] = lambda text: get_norm(text) > 0
