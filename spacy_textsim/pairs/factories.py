from collections.abc import Callable
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..core.errors import TextsimError
from ..core.links import refuse_second_writer, watch_links
from .docs import DEFAULT_LABEL

if TYPE_CHECKING:
    from .paraphrase_scorer import ParaphraseScorer


@Language.factory(
    "paraphrase_scorer",
    assigns=["doc.cats"],
    default_config={
        "model": {"@architectures": "spacy-textsim.AlignmentScorer.v1"},
        "vectorizer": "sif_vectorizer",
        "encoder": None,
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
    nlp: Language, name: str, model: Model, vectorizer: str, encoder: str | None, key: str
) -> "ParaphraseScorer":
    from .paraphrase_scorer import ParaphraseScorer

    watch_links(nlp)
    refuse_second_writer(nlp, name, f"doc.cats['{key}']")
    return ParaphraseScorer(
        nlp.vocab,
        model,
        name,
        lang=str(nlp.lang),
        vectorizer_name=vectorizer,
        encoder_name=encoder,
        key=key,
    )


@Language.factory("natasha_annotator", assigns=["token.pos", "token.lemma", "doc.ents"])
def make_natasha_annotator(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from .glazkova.natasha_annotator import annotate_russian, load_tools

    if nlp.lang != "ru":
        raise TextsimError(f"'{name}' reads Russian, and this pipeline is for '{nlp.lang}'.")
    load_tools()  # A missing extra is reported now, and not at the first text.
    return annotate_russian
