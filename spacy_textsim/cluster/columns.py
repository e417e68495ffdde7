"""The columns that depend on one row alone. Their types are fixed, so all parts agree on them."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa
from spacy.language import Language

from ..text.cleaning.cleaner import Cleaner
from ..vectors.content import Content, choose_cleaner, read_content
from ..vectors.job_encoder import EncoderChoice, choose_embedder
from ..vectors.pipelines import borrow_vectorizer

# (nlp, texts, encoder, cleaner=None, **settings). That cleaner has learned from the whole input.
Annotate = Callable[..., dict[str, pa.Array]]


def make_vectors(
    nlp: Language,
    texts: list[str],
    encoder: EncoderChoice,
    cleaner: Cleaner | None = None,
    raw: bool = False,
) -> dict[str, pa.Array]:
    said = (cleaner or choose_cleaner(nlp, raw)).clean(texts)
    vectors = (choose_embedder(nlp, encoder) or borrow_vectorizer(nlp)).encode(said)
    return {"vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])}


def make_keyphrases(
    nlp: Language, texts: list[str], encoder: EncoderChoice, **settings: Any
) -> dict[str, pa.Array]:
    from ..phrases.extractor import list_keyphrases

    phrases = list_keyphrases(nlp, texts, encoder, **settings)
    return {"keyphrases": pa.array(phrases, pa.list_(pa.string()))}


def make_labels(
    nlp: Language,
    texts: list[str],
    encoder: EncoderChoice,
    cleaner: Cleaner | None = None,
    top: int = 1,
    **settings: Any,
) -> dict[str, pa.Array]:
    from ..classes.answers import ask_classifier

    answers = ask_classifier(nlp, texts, encoder=encoder, cleaner=cleaner, **settings)
    label = pa.array(answers.classes).type
    types = {
        "predicted_label": label,
        "predicted_labels": pa.list_(label),
        "confidence": pa.float64(),
        "top_labels": pa.list_(label),
        "top_confidences": pa.list_(pa.float64()),
        "deciding_words": pa.list_(pa.string()),
    }
    return {name: pa.array(cells, types[name]) for name, cells in answers.list_columns(top).items()}


def read_sample(
    work: Annotate, nlp: Language, sample: list[str], encoder: EncoderChoice, raw: bool, source: str
) -> Content:
    """As the command reads a whole file: it may refuse the language, and learn what recurs."""
    if work is make_labels:
        from ..classes.answers import ask_classifier

        return ask_classifier(nlp, sample, encoder=encoder, raw=raw, source=source).content
    if work is make_keyphrases:
        from ..phrases.extractor import find_keyphrases

        return find_keyphrases(nlp, sample, encoder=encoder, raw=raw, source=source).content
    chosen = choose_embedder(nlp, encoder)
    return read_content(nlp, sample, choose_cleaner(nlp, raw), chosen, source=source)
