from typing import TYPE_CHECKING

from spacy.language import Language

from ..core.errors import TextsimError
from ..core.links import refuse_second_writer, watch_links
from .packed import DEFAULT_KEY, register_expansions

if TYPE_CHECKING:
    from .semantic_unit_expander import SemanticUnitExpander

MAX_K = 1000
MAX_VOCABULARY_SIZE = 200_000

# Docs read from a DocBin then show their expansions without an expander in the process.
register_expansions(DEFAULT_KEY)


@Language.factory(
    "semantic_unit_expander",
    assigns=["doc.spans", "doc._.expansions"],
    default_config={
        "k": 35,
        "min_similarity": None,
        "min_unit_weight": 0.35,
        "correct_spelling": True,
        "vocabulary_size": 30_000,
        "exact": False,
        "vectorizer": "sif_vectorizer",
        "word_filter": "auto",
        "key": DEFAULT_KEY,
    },
)
def make_semantic_unit_expander(
    nlp: Language,
    name: str,
    k: int,
    min_similarity: float | None,
    min_unit_weight: float,
    correct_spelling: bool,
    vocabulary_size: int,
    exact: bool,
    vectorizer: str,
    word_filter: str | None,
    key: str,
) -> "SemanticUnitExpander":
    from .semantic_unit_expander import SemanticUnitExpander
    from .thesaurus import Settings

    for setting, value, low, high in (
        ("k", k, 1, MAX_K),
        ("min_similarity", min_similarity or 0, -1, 1),
        ("min_unit_weight", min_unit_weight, 0, 1),
        ("vocabulary_size", vocabulary_size, 1, MAX_VOCABULARY_SIZE),
    ):
        if not low <= value <= high:
            raise TextsimError(f"`{setting}` must be from {low} to {high:,}, not {value}.")
    if k > vocabulary_size:
        raise TextsimError(f"`k` is {k}, more than the `vocabulary_size` of {vocabulary_size}.")
    watch_links(nlp)
    refuse_second_writer(nlp, name, f"doc._.{key}")
    return SemanticUnitExpander(
        name,
        settings=Settings(
            str(nlp.lang), k, min_similarity, vocabulary_size, exact, correct_spelling
        ),
        min_unit_weight=min_unit_weight,
        vectorizer=vectorizer,
        word_filter=word_filter,
        key=key,
    )
