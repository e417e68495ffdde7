from functools import partial

import numpy as np
from spacy.tokens import Doc

from ..core.errors import TextsimError

DEFAULT_KEY = "sif"
DEFAULT_ENCODER_KEY = "sentence"


def register_vector_extensions(key: str) -> None:
    Doc.set_extension(f"{key}_vector", default=None, force=True)
    Doc.set_extension(f"{key}_similarity", method=partial(_compare_docs, key), force=True)


def compute_similarity(text1: str, text2: str, vector1: np.ndarray, vector2: np.ndarray) -> float:
    """The cosine of two unit vectors. Equal texts get 1, even if the table knows no word."""
    if text1 == text2 and text1.strip():
        return 1.0
    return float(np.clip(vector1 @ vector2, -1, 1))


def _compare_docs(key: str, doc: Doc, other: Doc) -> float:
    if not isinstance(other, Doc):
        raise TextsimError(
            f"{key}_similarity takes a Doc, not {type(other).__name__}. Call `nlp` on the text, "
            "or pass strings and Spans to a sif_vectorizer's `similarity`."
        )
    vector1, vector2 = (side._.get(f"{key}_vector") for side in (doc, other))
    if vector1 is None or vector2 is None:
        raise TextsimError(f"A Doc has no {key}_vector. Run both through the same pipeline.")
    if len(vector1) != len(vector2):
        raise TextsimError(
            f"The Docs' vectors are {len(vector1)} and {len(vector2)} wide, so they come from "
            "different models. Run both through the same pipeline."
        )
    return compute_similarity(doc.text, other.text, vector1, vector2)
