from typing import TYPE_CHECKING

from spacy.language import Language

from ..core.links import watch_links
from .extensions import DEFAULT_KEY, register_vector_extensions

if TYPE_CHECKING:
    from .sif_vectorizer import SifVectorizer

# Docs read from a DocBin then show their vectors without a vectorizer in the process.
register_vector_extensions(DEFAULT_KEY)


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
