"""A classifier's answers as columns, with the runners-up and the words that decided."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.progress import track
from ..text.cleaning.cleaner import RAW, Cleaner
from ..vectors.content import Content
from ..vectors.foreign import MULTILINGUAL, Foreign
from ..vectors.job_encoder import NONE, EncoderChoice, JobEncoder, settle_choice
from .deciding_words import find_deciding_words
from .sif_classifier import SifClassifier

TEXTCATS = "textcat", "textcat_multilabel"


@dataclass(frozen=True)
class Answers:
    content: Content
    encoder: JobEncoder | None
    classes: Sequence[Any]
    probabilities: np.ndarray  # zeros for a text that gets no guess
    labels: list[Any]
    is_multilabel: bool = False
    deciding_words: list[list[str]] | None = None

    def list_columns(self, top: int = 1) -> dict[str, list[Any]]:
        """`confidence` is the likeliest label's probability, also where there is no label."""
        if top < 1:
            raise TextsimError(f"`top` must be at least 1, not {top}.")
        names, probabilities = np.array(self.classes, object), self.probabilities
        confidences = _round(probabilities.max(axis=1))
        columns = {"predicted_label": self.labels, "confidence": confidences}
        if self.is_multilabel:
            columns["predicted_labels"] = [
                [] if best is None else names[row >= min(0.5, row.max())].tolist()
                for row, best in zip(probabilities, self.labels, strict=True)
            ]
        if top > 1:
            order = np.argsort(-probabilities, axis=1, kind="stable")[:, :top]
            columns["top_labels"] = names[order].tolist()
            columns["top_confidences"] = _round(np.take_along_axis(probabilities, order, axis=1))
            for row in np.flatnonzero(~probabilities.any(axis=1)):
                columns["top_labels"][row], columns["top_confidences"][row] = [], []
        if self.deciding_words is not None:
            columns["deciding_words"] = self.deciding_words
        return columns


def ask_classifier(
    nlp: Language,
    texts: Sequence[str],
    *,
    explain: bool = False,
    abstention: float | None = None,
    min_precision: float | None = None,
    encoder: EncoderChoice = None,
    raw: bool = False,
    cleaner: Cleaner | None = None,
    source: str | None = None,
) -> Answers:
    """`source` names a whole file, which is refused if it is mostly in an unknown language."""
    name = require_classifier(nlp)
    classifier = nlp.get_pipe(name)
    if not isinstance(classifier, SifClassifier):
        if explain or abstention is not None or min_precision is not None:
            raise TextsimError("--explain, --abstention and --min-precision need a sif_classifier.")
        if encoder not in (None, NONE):
            raise TextsimError("A textcat reads no encoder. Leave out --encoder.")
        return _ask_textcat(nlp, name, texts)
    encoder = settle_choice(nlp, encoder)
    cleaner = RAW if raw else cleaner or classifier.cleaner
    if source and not cleaner.is_raw:  # A file may have wrapping that the training texts lacked.
        cleaner = cleaner.extend(Cleaner.learn(texts).recurring)
    chosen = classifier.choose_encoder(encoder)
    content = classifier.read(texts, cleaner, chosen)
    if source:
        content.foreign.check(source)
    probabilities, labels = classifier.predict_content(
        content, abstention=abstention, min_precision=min_precision, encoder=encoder
    )
    probabilities[content.is_foreign] = 0
    is_multilabel = classifier.verdicts.is_multilabel
    answers = Answers(content, chosen, classifier.classes, probabilities, labels, is_multilabel)
    if not explain:
        return answers
    words = find_deciding_words(classifier, blank_foreign(content), encoder)
    return replace(answers, deciding_words=words)


def _ask_textcat(nlp: Language, name: str, texts: Sequence[str]) -> Answers:
    """It keeps no record of its texts' wrapping or language, so it reads them all, as they are."""
    classes = nlp.get_pipe(name).labels  # type: ignore[attr-defined]
    is_multilabel = nlp.get_pipe_meta(name).factory == "textcat_multilabel"
    docs = nlp.pipe(track(texts, "Classifying"))
    rows = [[doc.cats[label] for label in classes] for doc in docs]
    probabilities = np.array(rows).reshape(len(texts), len(classes))
    labels = [
        classes[row.argmax()] if text.strip() and row.max() >= 0.5 * is_multilabel else None
        for text, row in zip(texts, probabilities, strict=True)
    ]
    content = Content(texts, list(texts), RAW, Foreign(texts, MULTILINGUAL, None))
    return Answers(content, None, classes, probabilities, labels, is_multilabel)


def blank_foreign(content: Content) -> list[str]:
    """The texts to guess at, with "" for each that is in an unknown language."""
    pairs = zip(content.texts, content.is_foreign.tolist(), strict=True)
    return ["" if is_foreign else text for text, is_foreign in pairs]


def find_classifier(nlp: Language) -> str | None:
    """The last one, which is the one trained last."""
    factories = "sif_classifier", *TEXTCATS
    names = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in factories]
    return names[-1] if names else None


def require_classifier(nlp: Language) -> str:
    if name := find_classifier(nlp):
        return name
    raise TextsimError(
        "The pipeline has no classifier. Name the classes with --classes, or make one with "
        "`textsim train classes FILE -o DIR` and name DIR with --model."
    )


def _round(probabilities: np.ndarray) -> list[Any]:
    return probabilities.astype(float).round(4).tolist()
