"""The columns that depend on one row alone. Their types are fixed, so all parts agree on them."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa
from spacy.language import Language

from ..vectors.content import choose_cleaner
from ..vectors.job_encoder import EncoderChoice, choose_embedder
from ..vectors.pipelines import borrow_vectorizer

# (nlp, texts, encoder, **settings)
Annotate = Callable[..., dict[str, pa.Array]]

_TYPES = {
    "predicted_label": pa.string(),
    "confidence": pa.float64(),
    "top_confidences": pa.list_(pa.float64()),
} | dict.fromkeys(
    ["predicted_labels", "top_labels", "deciding_words", "keyphrases"], pa.list_(pa.string())
)


def make_vectors(
    nlp: Language, texts: list[str], encoder: EncoderChoice, raw: bool = False
) -> dict[str, pa.Array]:
    said = choose_cleaner(nlp, raw).clean(texts)
    vectors = (choose_embedder(nlp, encoder) or borrow_vectorizer(nlp)).encode(said)
    return {"vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])}


def make_keyphrases(
    nlp: Language, texts: list[str], encoder: EncoderChoice, **settings: Any
) -> dict[str, pa.Array]:
    from ..phrases.extractor import list_keyphrases

    return {"keyphrases": pa.array(list_keyphrases(nlp, texts, encoder), _TYPES["keyphrases"])}


def make_labels(
    nlp: Language, texts: list[str], encoder: EncoderChoice, **settings: Any
) -> dict[str, pa.Array]:
    from ..classes.answers import classify_texts

    columns = classify_texts(nlp, texts, encoder=encoder, **settings)
    return {name: pa.array(cells, _TYPES[name]) for name, cells in columns.items()}
