from collections.abc import Callable
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ...errors import TextsimError
from ...features.pairs import DEFAULT_LABEL
from ...linking import watch_links
from ..extensions import DEFAULT_KEY, register_vector_extensions
from . import refuse_second_writer

if TYPE_CHECKING:
    from ..paraphrase_scorer import ParaphraseScorer
    from ..sif_vectorizer import SifVectorizer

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
    from ...tables.recipe import Recipe
    from ..sif_vectorizer import SifVectorizer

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
    "paraphrase_scorer",
    assigns=["doc.cats"],
    default_config={
        "model": {"@architectures": "spacy-textsim.AlignmentScorer.v1"},
        "vectorizer": "sif_vectorizer",
        "key": DEFAULT_LABEL,
    },
    default_score_weights={
        "paraphrase_spearman": 1.0,
        "paraphrase_accuracy": 0.0,
        "paraphrase_f": 0.0,
        "paraphrase_auc": None,
        "paraphrase_calibration_error": None,
    },
)
def make_paraphrase_scorer(
    nlp: Language, name: str, model: Model, vectorizer: str, key: str
) -> "ParaphraseScorer":
    from ..paraphrase_scorer import ParaphraseScorer

    watch_links(nlp)
    refuse_second_writer(nlp, name, f"doc.cats['{key}']")
    return ParaphraseScorer(
        nlp.vocab, model, name, lang=str(nlp.lang), vectorizer_name=vectorizer, key=key
    )


@Language.factory("natasha_annotator", assigns=["token.pos", "token.lemma", "doc.ents"])
def make_natasha_annotator(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from ...features.russian import load_tools
    from ..natasha_annotator import annotate_russian

    if nlp.lang != "ru":
        raise TextsimError(f"'{name}' reads Russian, and this pipeline is for '{nlp.lang}'.")
    load_tools()  # A missing extra is reported now, and not at the first text.
    return annotate_russian
