from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..core.annotations import get_user_data_key
from ..core.errors import TextsimError
from ..core.storage import pack, unpack
from ..core.texts import Text, get_strings, list_texts
from ..core.threads import map_in_threads
from ..tables.splitter import measure_lengths
from ..tables.table import cut_batches
from ..text.cleaning.cleaner import RAW, Cleaner
from ..vectors.content import Content
from ..vectors.foreign import MULTILINGUAL, Foreign
from ..vectors.job_encoder import EncoderChoice, JobEncoder
from ..vectors.saved_encoder import get_linked_encoder, match_encoder
from .classifier_fitting import HEADS, FitsHeads
from .extensions import DEFAULT_CLASS_KEY, register_label_extension
from .filter.variance import WordScores
from .heads.base import adapt, make_batch
from .heads.encoder_head import EncoderHead
from .labels import Label
from .textcat_scores import score_classes
from .verdicts import Verdicts

# A batch holds several arrays of a row a text, which should stay in the processor's cache.
_BATCH_SHRINKAGE = 2


class Predictions(NamedTuple):
    """What a classifier's `predict` gives.

    probabilities: A float32 array with a row for each text and a column for each class.
    labels: For each text its likeliest label, or None where the classifier abstains.
    """

    probabilities: np.ndarray
    labels: list[Label | None]


class SifClassifier(FitsHeads):
    """Gives each text calibrated probabilities of its classes, and a label unless it abstains."""

    file_name = "classifier.safetensors"

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        vectorizer_name: str,
        word_filter_name: str | None,
        expander_name: str | None,
        encoder_name: str | None,
        key: str,
        head_name: str,
        choices: Mapping[str, Sequence[float]],
        abstention: float,
        raw: bool,
        seed: int,
    ) -> None:
        if head_name not in HEADS:
            raise TextsimError(f"`head` must be 'linear' or 'rbf', not {head_name!r}.")
        usual = {**HEADS[head_name].choices, "expansion_share": (), "expansion_size": ()}
        for setting, values in choices.items():
            if setting not in usual or not values or min(values) < 0:
                raise TextsimError(
                    f"`choices` has {setting} = {values}. The `head` '{head_name}' takes lists of "
                    f"numbers from 0 for: {', '.join(HEADS[head_name].choices)}."
                )
        self.name = name
        self.lang = str(nlp.lang)
        self.vectorizer_name = vectorizer_name
        self.word_filter_name = word_filter_name
        self.expander_name = expander_name
        self.encoder_name = encoder_name
        self.nlp = nlp if expander_name else None
        self.key = key
        self.extension = register_label_extension(key)
        self.writes = f"doc._.{self.extension}"
        self.cats_prefix = "" if key == DEFAULT_CLASS_KEY else f"{key}:"
        self.head_name = head_name
        self.choices = {**usual, **choices}
        self.abstention = _check_abstention(abstention)
        self.raw = raw
        self.seed = seed
        self.cfg = {}

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes, in the order of the probabilities' columns."""
        return tuple(self.cfg.get("labels", ()))

    @property
    def classes(self) -> tuple[Label, ...]:
        """The same, each in the type that it was given, such as an integer."""
        return tuple(self.cfg.get("classes") or self.labels)

    def classify(
        self,
        texts: Iterable[Text],
        *,
        abstention: float | None = None,
        min_precision: float | None = None,
        encoder: EncoderChoice = None,
        raw: bool = False,
    ) -> list[Label | None]:
        """Label texts.

        texts: Strings, Docs or Spans.
        abstention, min_precision, encoder, raw: As for `predict`.
        RETURNS: For each text its likeliest label, or None where the classifier abstains.
        RAISES: As for `predict`.
        """
        return self.predict(
            texts, abstention=abstention, min_precision=min_precision, encoder=encoder, raw=raw
        ).labels

    def predict_probabilities(self, texts: Iterable[Text], *, raw: bool = False) -> np.ndarray:
        """Score texts for every class.

        texts: Strings, Docs or Spans.
        raw: As for `predict`.
        RETURNS: A float32 array with a row for each text and a column for each of `labels`.
        RAISES: The classifier is not fitted, or was fitted on another table.
        """
        return self.predict(texts, raw=raw).probabilities

    def predict(
        self,
        texts: Iterable[Text],
        *,
        abstention: float | None = None,
        min_precision: float | None = None,
        encoder: EncoderChoice = None,
        raw: bool = False,
    ) -> Predictions:
        """Score and label texts in one pass.

        texts: Strings, Docs or Spans.
        abstention: The share of right answers that may be given up to refuse off-topic texts. By
            default, the component's setting.
        min_precision: Also abstain below the confidence at which held-out answers reached this
            precision.
        encoder: By default, the one that it was trained with. "none" for the table alone. If that
            one was your own object, pass it here.
        raw: Read the texts as they stand, even if it was trained without their wrapping.
        RETURNS: A `Predictions`.
        RAISES: The classifier is not fitted or was fitted on another table or encoder, or a setting
            is out of range.
        """
        given, chosen = list_texts(texts), self.choose_encoder(encoder)
        content = self.read(given, RAW if raw else self.cleaner, chosen)
        return self._predict(content, given, chosen, abstention, min_precision)

    def predict_content(
        self,
        content: Content,
        *,
        abstention: float | None = None,
        min_precision: float | None = None,
        encoder: EncoderChoice = None,
    ) -> Predictions:
        chosen = self.choose_encoder(encoder)
        return self._predict(content, content.texts, chosen, abstention, min_precision)

    def read(self, texts: Iterable[Text], cleaner: Cleaner, encoder: JobEncoder | None) -> Content:
        strings = get_strings(texts)
        said = cleaner.clean(strings)
        # Earlier releases let it learn any language by its spelling, and it answers as it did.
        if "cleaner" not in self.cfg:
            return Content(strings, said, cleaner, Foreign(said, MULTILINGUAL, None))
        return Content(strings, said, cleaner, Foreign(said, self.lang, self.table, encoder))

    def _predict(
        self,
        content: Content,
        given: Sequence[Text],
        chosen: JobEncoder | None,
        abstention: float | None,
        min_precision: float | None,
    ) -> Predictions:
        strings, verdicts = content.texts, self.verdicts if chosen else self.table_verdicts
        # A Doc brings its expansions, unless it has wrapping.
        triples = zip(given, content.originals, strings, strict=True)
        additions = self.find_additions(
            text if was == said else said for text, was, said in triples
        )
        floor = verdicts.find_floor(
            self.abstention if abstention is None else _check_abstention(abstention)
        )
        least = 0.5 if self.cfg["may_have_no_label"] else 0.0
        if min_precision is not None:
            least = max(least, verdicts.find_confidence(min_precision))
        probabilities = np.empty((len(strings), len(self.labels)), np.float32)
        best = np.empty(len(strings), np.int64)

        def score_batch(batch: slice) -> np.ndarray:
            return self.score_texts(strings[batch], None if additions is None else additions[batch])

        batches, revised = cut_batches(_BATCH_SHRINKAGE * measure_lengths(strings)), None
        if self.encoder_head and chosen and batches:
            revised = np.concatenate(map_in_threads(score_batch, batches))
            self.encoder_head.revise(revised, strings, chosen.skim)

        def predict_batch(batch: slice) -> None:
            scores = score_batch(batch) if revised is None else revised[batch]
            probabilities[batch] = verdicts.to_probabilities(scores)
            is_sure = (scores.max(axis=1) >= floor) & (probabilities[batch].max(axis=1) >= least)
            # A text with nothing known in it scores as an empty one does.
            is_sure &= (scores != self._blank_scores).any(axis=1)
            best[batch] = np.where(is_sure, probabilities[batch].argmax(axis=1), -1)

        map_in_threads(predict_batch, batches)
        best[content.is_foreign] = -1
        return Predictions(probabilities, np.array([*self.classes, None], object)[best].tolist())

    def choose_encoder(self, encoder: EncoderChoice) -> JobEncoder | None:
        self.table  # noqa: B018  Says so if the classifier is not fitted.
        trained = get_linked_encoder(self, self.cfg.get("encoder"))
        return match_encoder(trained, encoder, f"'{self.name}'", "train it again")

    def score_texts(self, texts: Sequence[str], additions: np.ndarray | None) -> np.ndarray:
        return self.head.score(make_batch(self.table, texts, self._get_word_scores(), additions))

    def set_annotations(self, docs: Sequence[Doc], predictions: Predictions) -> None:
        names = [self.cats_prefix + label for label in self.labels]
        key, rows = get_user_data_key(self.extension), predictions.probabilities.tolist()
        for doc, row, label in zip(docs, rows, predictions.labels, strict=True):
            doc.cats.update(zip(names, row, strict=True))
            doc.user_data[key] = label

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.set_annotations(docs, self.predict(docs))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        names = [self.cats_prefix + label for label in self.labels]
        return score_classes(examples, names, self.verdicts.is_multilabel)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.table  # noqa: B018
        settings = {"cfg": self.cfg, "verdicts": asdict(self.verdicts)}
        arrays = {**self.head.arrays, "blank": self._blank_scores}
        if self.encoder_head:
            settings["encoder_head"], own = self.encoder_head.get_state()
            settings["table_verdicts"], arrays = asdict(self.table_verdicts), arrays | own
        return pack("classifier", settings, arrays)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        settings, arrays = unpack("classifier", data)
        self.cfg, self.verdicts = settings["cfg"], Verdicts(**settings["verdicts"])
        self.cleaner = Cleaner.from_settings(self.cfg.get("cleaner"))
        self._blank_scores = arrays.pop("blank")
        self.table_verdicts = Verdicts(**settings.get("table_verdicts", settings["verdicts"]))
        own = settings.get("encoder_head")
        self.encoder_head = own and EncoderHead.from_state(own, arrays)
        self.head = HEADS[self.cfg["head"]](arrays)
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        register_label_extension(self.key)

    def _get_word_scores(self) -> WordScores | None:
        word_filter = self._get_filter()
        scores = word_filter.scores if word_filter else None
        if self.cfg["word_filter"] != (scores and scores.fingerprint):
            raise TextsimError(
                f"'{self.name}' was fitted with another word filter than it has now. Fit it again."
            )
        return adapt(scores, self.cfg)


def _check_abstention(share: float) -> float:
    if not 0 <= share < 1:
        raise TextsimError(f"`abstention` is a share from 0 to below 1, not {share}.")
    return share
