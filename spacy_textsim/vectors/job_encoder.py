"""Which encoder a job reads: the meaning of `--encoder` and `encoder=`."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from os import PathLike, fspath

import numpy as np
from spacy.language import Language

from .encoders import EMBEDDED
from .extensions import DEFAULT_ENCODER_KEY
from .object_encoder import Encodes
from .pipelines import check_known_words, find_encoder, find_vectorizer
from .sentence_encoder import SentenceEncoder

NONE = "none"

EncoderChoice = str | PathLike[str] | Encodes | None


@dataclass(frozen=True)
class JobEncoder:
    """The pipeline's component, or one that no pipeline holds. It loads at the first text."""

    component: SentenceEncoder

    @property
    def is_named(self) -> bool:
        """Whether it may know what the table does not, so that a job gives it every text."""
        return not self.component.reads_table

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Float32 rows of length 1, or 0 for a text in which it knows nothing."""
        return self.component.encode(texts)


def choose_encoder(nlp: Language, encoder: EncoderChoice = None) -> JobEncoder | None:
    """None stands for the table alone. A `JobEncoder` is its own choice."""
    if encoder is None:
        return _choose_default(nlp)
    if isinstance(encoder, JobEncoder):
        return encoder
    if isinstance(encoder, str) and isinstance(
        held := dict(nlp.components).get(encoder), SentenceEncoder
    ):
        return JobEncoder(held)
    if isinstance(encoder, str | PathLike):
        return None if encoder == NONE else JobEncoder(_make_component(nlp, fspath(encoder)))
    own = find_encoder(nlp)
    return JobEncoder((own if own and own.awaits_object else _make_component(nlp)).use(encoder))


def check_readable(
    nlp: Language, encoder: JobEncoder | None, texts: Sequence[str], source: str
) -> None:
    """Refuse texts that the table does not know, unless a named encoder reads them."""
    if not (encoder and encoder.is_named):
        check_known_words(nlp, texts, source)


def _choose_default(nlp: Language) -> JobEncoder | None:
    own, vectorizer = find_encoder(nlp), find_vectorizer(nlp)
    if own is None and (nlp.lang != "en" or (vectorizer and not vectorizer.borrows_encoder)):
        return None
    chosen = JobEncoder(own or _make_component(nlp))
    return chosen if chosen.is_named or find_spec("onnxruntime") else None


def _make_component(nlp: Language, model: str = EMBEDDED) -> SentenceEncoder:
    return SentenceEncoder(
        "sentence_encoder", lang=str(nlp.lang), model=model, prompt=None, key=DEFAULT_ENCODER_KEY
    )
