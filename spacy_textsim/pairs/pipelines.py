from functools import cache

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import get_lang_class

from ..core.errors import TextsimError
from .paraphrase_scorer import ParaphraseScorer


def find_scorer(nlp: Language) -> ParaphraseScorer | None:
    return next((pipe for _, pipe in nlp.components if isinstance(pipe, ParaphraseScorer)), None)


def get_scorer(nlp: Language) -> ParaphraseScorer:
    scorer = find_scorer(nlp)
    if scorer is None:
        raise TextsimError("The pipeline has no scorer. Call nlp.add_pipe('paraphrase_scorer').")
    return scorer


def choose_scoring_pipeline(nlp: Language) -> Language:
    """The pipeline itself if it has a scorer, else the embedded English one."""
    if find_scorer(nlp) is not None:
        return nlp
    if nlp.lang != "en":
        raise TextsimError(
            f"The pipeline has no scorer, and none is embedded for '{nlp.lang}'. Train one with "
            "`textsim train pairs FILE --model PIPELINE -o DIR`. `dedupe --no-verify` needs none."
        )
    return load_embedded_pipeline()


@cache
def load_embedded_pipeline() -> Language:
    # The bulk calls make no Docs, so they need none of the tokenizer's rules.
    nlp = get_lang_class("en")(create_tokenizer=lambda nlp: Tokenizer(nlp.vocab))
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("paraphrase_scorer")
    return nlp
