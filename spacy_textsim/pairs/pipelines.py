from collections.abc import Sequence
from functools import cache

from spacy.language import Language

from ..core.errors import TextsimError
from ..core.limits import DEFAULT_THRESHOLD
from ..vectors.job_encoder import EncoderChoice, choose_encoder
from ..vectors.pipelines import borrow_vectorizer, make_bulk_pipeline
from .likely.likeness import Likeness
from .likely.model import LikelyModel, load_likely_model
from .likely.spelling import Frequencies
from .paraphrase_scorer import ParaphraseScorer


def find_scorer(nlp: Language) -> ParaphraseScorer | None:
    return next((pipe for _, pipe in nlp.components if isinstance(pipe, ParaphraseScorer)), None)


def get_scorer(nlp: Language) -> ParaphraseScorer:
    scorer = find_scorer(nlp)
    if scorer is None:
        raise TextsimError("The pipeline has no scorer. Call nlp.add_pipe('paraphrase_scorer').")
    return scorer


def choose_scoring_pipeline(nlp: Language, other_cure: str = "") -> Language:
    """The pipeline itself if it has a scorer, else the embedded English one."""
    if find_scorer(nlp) is not None:
        return nlp
    if nlp.lang != "en":
        raise TextsimError(
            f"The pipeline has no scorer, and none is embedded for '{nlp.lang}'. Train one with "
            "`textsim train pairs FILE --model PIPELINE -o DIR`."
            f"{other_cure}"
        )
    return load_embedded_pipeline()


def get_threshold(nlp: Language, verify: bool = True) -> float:
    """Of a sure duplicate: the one that the scorer was trained with, if any."""
    scorer = find_scorer(nlp) if verify else None
    return scorer.cfg.get("threshold", DEFAULT_THRESHOLD) if scorer else DEFAULT_THRESHOLD


def get_trained_stretches(nlp: Language) -> frozenset[str]:
    """The wrapping that recurred in the pairs that the scorer was trained on."""
    scorer = find_scorer(nlp)
    return scorer.cleaner.recurring if scorer else frozenset()


def make_likeness(
    nlp: Language,
    encoder: EncoderChoice,
    frequencies: Frequencies,
    texts: Sequence[str],
    *,
    reads_all: bool = False,
) -> Likeness:
    """With the likely model that the pipeline's scorer was trained with, else the embedded one."""
    scorer = find_scorer(nlp)
    saved = scorer.cfg.get("likely") if scorer else None
    model = LikelyModel.from_json(saved) if saved else load_likely_model()
    table, chosen = borrow_vectorizer(nlp).table, choose_encoder(nlp, encoder)
    return Likeness(model, table, chosen, frequencies, texts, reads_all=reads_all)


@cache
def load_embedded_pipeline() -> Language:
    nlp = make_bulk_pipeline("en")
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("paraphrase_scorer")
    return nlp
