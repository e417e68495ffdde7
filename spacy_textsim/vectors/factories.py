from typing import TYPE_CHECKING

from spacy.language import Language

from ..core.links import refuse_second_writer, watch_links
from .extensions import DEFAULT_ENCODER_KEY, DEFAULT_KEY, register_vector_extensions

if TYPE_CHECKING:
    from .sentence_encoder import SentenceEncoder
    from .sif_vectorizer import SifVectorizer

# Docs read from a DocBin then show their vectors without a vectorizer in the process.
register_vector_extensions(DEFAULT_KEY)
register_vector_extensions(DEFAULT_ENCODER_KEY)


@Language.factory(
    "sif_vectorizer",
    assigns=["doc._.sif_vector"],
    default_config={
        "table": "embedded",
        "frequencies": None,
        "smoothing": None,
        "common_components": None,
        "width": None,
        "key": DEFAULT_KEY,
        "override_vectors": False,
        "word_filter": None,
    },
)
def make_sif_vectorizer(
    nlp: Language,
    name: str,
    table: str,
    frequencies: str | None,
    smoothing: float | None,
    common_components: int | None,
    width: int | None,
    key: str,
    override_vectors: bool,
    word_filter: str | None,
) -> "SifVectorizer":
    from ..tables.recipe import Recipe
    from .sif_vectorizer import SifVectorizer

    refuse_second_writer(nlp, name, f"doc._.{key}_vector")
    recipe = Recipe(table, frequencies, smoothing, common_components, width)
    vectorizer = SifVectorizer(
        nlp.vocab,
        name,
        lang=str(nlp.lang),
        recipe=recipe,
        key=key,
        override_vectors=override_vectors,
        word_filter_name=word_filter,
    )
    watch_links(nlp)
    for _, other in nlp.components:
        if isinstance(other, SifVectorizer):
            other.refuse_clash(vectorizer)
    return vectorizer


@Language.factory(
    "sentence_encoder",
    assigns=["doc._.sentence_vector"],
    default_config={"model": "embedded", "prompt": None, "key": DEFAULT_ENCODER_KEY},
)
def make_sentence_encoder(
    nlp: Language, name: str, model: str, prompt: str | None, key: str
) -> "SentenceEncoder":
    from .sentence_encoder import SentenceEncoder

    refuse_second_writer(nlp, name, f"doc._.{key}_vector")
    watch_links(nlp)
    return SentenceEncoder(name, lang=str(nlp.lang), model=model, prompt=prompt, key=key)
