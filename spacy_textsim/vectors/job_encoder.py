"""Which encoder a job reads: the meaning of `--encoder` and `encoder=`."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from os import PathLike, fspath
from statistics import median

import numpy as np
from spacy.language import Language

from ..tables.saved import load_embedded_table
from .encoders import EMBEDDED
from .extensions import DEFAULT_ENCODER_KEY
from .object_encoder import Encodes
from .pipelines import ensure_vectorizer, find_encoder, find_vectorizer
from .sentence_encoder import SentenceEncoder

NONE = "none"
# The embedded encoder learnt from sentences, and longer texts give the table enough to go on.
SKIMMED_CHARACTERS = 300

EncoderChoice = str | PathLike[str] | Encodes | None


@dataclass(frozen=True)
class JobEncoder:
    """The pipeline's component, or one that no pipeline holds. It loads at the first text."""

    component: SentenceEncoder

    @property
    def is_named(self) -> bool:
        """Whether it may know what the table does not, so that a job gives it every text."""
        return not self.component.reads_table

    @property
    def fingerprint(self) -> str:
        return self.component.network.fingerprint

    @property
    def languages(self) -> Sequence[str]:
        """Those that a named encoder's card lists, if it lists any."""
        return getattr(self.component.network, "languages", ())

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Float32 rows of length 1, or 0 for a text in which it knows nothing."""
        return self.component.encode(texts)

    def suits(self, texts: Sequence[str]) -> bool:
        """The embedded encoder is not worth its time where most texts are long."""
        return self.is_named or median(map(len, texts)) <= SKIMMED_CHARACTERS

    def skim(self, texts: Sequence[str]) -> np.ndarray:
        """As `encode`, but the embedded encoder reads only the opening of a long text."""
        return self.encode(texts if self.is_named else [one[:SKIMMED_CHARACTERS] for one in texts])


def choose_encoder(nlp: Language, encoder: EncoderChoice = None) -> JobEncoder | None:
    """None stands for the table alone. A `JobEncoder` is its own choice."""
    own, vectorizer = find_encoder(nlp), find_vectorizer(nlp)
    if encoder is None:
        if own is None and nlp.lang == "en" and (not vectorizer or vectorizer.borrows_encoder):
            own = make_component("en", EMBEDDED)
        return use_by_default(own)
    if isinstance(encoder, str):
        if isinstance(held := dict(nlp.components).get(encoder), SentenceEncoder):
            return JobEncoder(held)
        if encoder == NONE:
            return None
    elif own and own.awaits_object and not isinstance(encoder, JobEncoder | PathLike):
        return JobEncoder(own.use(encoder))
    return JobEncoder(make_component(str(nlp.lang), encoder))


def choose_embedder(nlp: Language, encoder: EncoderChoice) -> JobEncoder | None:
    """Users keep the vectors of `embed`, so those are the table's unless they ask for others."""
    return None if encoder is None else choose_encoder(nlp, encoder)


def settle_choice(nlp: Language, encoder: EncoderChoice) -> EncoderChoice:
    """The same choice, as one that is loaded only once, however many calls are given it."""
    return None if encoder is None else choose_encoder(nlp, encoder) or NONE


def use_by_default(component: SentenceEncoder | None) -> JobEncoder | None:
    """Without onnxruntime the table stands in, unless the encoder may know another language."""
    if component is None or (component.reads_table and not find_spec("onnxruntime")):
        return None
    return JobEncoder(component)


def make_component(lang: str, encoder: str | PathLike[str] | Encodes) -> SentenceEncoder:
    if isinstance(encoder, JobEncoder):
        return encoder.component
    model = fspath(encoder) if isinstance(encoder, str | PathLike) else EMBEDDED
    made = SentenceEncoder(
        "sentence_encoder", lang=lang, model=model, prompt=None, key=DEFAULT_ENCODER_KEY
    )
    return made if isinstance(encoder, str | PathLike) else made.use(encoder)


def lend_table(nlp: Language, encoder: JobEncoder | None, *, in_place: bool = False) -> Language:
    """Beside a named encoder, the English table splits the words of a language that has none."""
    vectorizer = find_vectorizer(nlp)
    has_table = nlp.lang == "en" or (vectorizer and not vectorizer.lacks_table)
    if has_table or not (encoder and encoder.is_named):
        return nlp
    nlp = nlp if in_place else type(nlp)()
    if (vectorizer := ensure_vectorizer(nlp)).lacks_table:
        vectorizer.table = load_embedded_table("en")
    return nlp
