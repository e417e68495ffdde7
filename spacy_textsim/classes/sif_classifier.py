import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example

from ..core.annotations import get_user_data_key
from ..core.errors import TextsimError
from ..core.links import require_link, run_earlier_components
from ..core.storage import pack, unpack
from ..core.texts import Text, get_string, get_strings, list_texts
from ..core.threads import map_in_threads
from ..expansion.vectors import encode_expansions
from ..tables.splitter import measure_lengths
from ..tables.table import cut_batches
from ..vectors.job_encoder import EncoderChoice, JobEncoder
from ..vectors.saved_encoder import get_linked_encoder, match_encoder
from ..vectors.sentence_encoder import SentenceEncoder
from .extensions import DEFAULT_CLASS_KEY, register_label_extension
from .filter.variance import WordScores
from .filter.variance_word_filter import VarianceWordFilter
from .fitted import FittedOnClasses
from .heads.base import Head, adapt, make_batch
from .heads.encoder_head import EncoderHead
from .heads.linear import LinearHead
from .heads.rbf import RbfHead
from .labels import LabelledTexts
from .verdicts import Verdicts

if TYPE_CHECKING:
    from .validation import Validation

logger = logging.getLogger(__name__)

HEADS: dict[str, type[Head]] = {"linear": LinearHead, "rbf": RbfHead}

# A batch holds several arrays of a row a text, which should stay in the processor's cache.
_BATCH_SHRINKAGE = 4


class Predictions(NamedTuple):
    """What a classifier's `predict` gives.

    probabilities: A float32 array with a row for each text and a column for each class.
    labels: For each text its likeliest label, or None where the classifier abstains.
    """

    probabilities: np.ndarray
    labels: list[str | None]


class SifClassifier(FittedOnClasses):
    """Gives each text calibrated probabilities of its classes, and a label unless it abstains."""

    file_name = "classifier.safetensors"
    head: Head
    encoder_head: EncoderHead | None = None
    verdicts: Verdicts
    table_verdicts: Verdicts  # for scores that no encoder has revised
    validation: "Validation | None" = None  # Of the last fit. It is not saved.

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
        self.word_filter: VarianceWordFilter | None = None
        self.expander_name = expander_name
        self.expander: Any = None
        self.encoder_name = encoder_name
        self.encoder: SentenceEncoder | None = None
        self.nlp = nlp if expander_name else None  # It parses the strings of bulk calls.
        self.key = key
        self.extension = register_label_extension(key)
        self.writes = f"doc._.{self.extension}"
        self.cats_prefix = "" if key == DEFAULT_CLASS_KEY else f"{key}:"
        self.head_name = head_name
        self.choices = {**usual, **choices}
        self.abstention = _check_abstention(abstention)
        self.seed = seed
        self.cfg = {}

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes, in the order of the probabilities' columns."""
        return tuple(self.cfg.get("labels", ()))

    def classify(
        self,
        texts: Iterable[Text],
        *,
        abstention: float | None = None,
        min_precision: float | None = None,
        encoder: EncoderChoice = None,
    ) -> list[str | None]:
        """Label texts.

        texts: Strings, Docs or Spans.
        abstention, min_precision, encoder: As for `predict`.
        RETURNS: For each text its likeliest label, or None where the classifier abstains.
        RAISES: As for `predict`.
        """
        return self.predict(
            texts, abstention=abstention, min_precision=min_precision, encoder=encoder
        ).labels

    def predict_probabilities(self, texts: Iterable[Text]) -> np.ndarray:
        """Score texts for every class.

        texts: Strings, Docs or Spans.
        RETURNS: A float32 array with a row for each text and a column for each of `labels`.
        RAISES: The classifier is not fitted, or was fitted on another table.
        """
        return self.predict(texts).probabilities

    def predict(
        self,
        texts: Iterable[Text],
        *,
        abstention: float | None = None,
        min_precision: float | None = None,
        encoder: EncoderChoice = None,
    ) -> Predictions:
        """Score and label texts in one pass.

        texts: Strings, Docs or Spans.
        abstention: The share of right answers that may be given up to refuse off-topic texts. By
            default, the component's setting.
        min_precision: Also abstain below the confidence at which held-out answers reached this
            precision.
        encoder: By default, the one that it was trained with. "none" for the table alone. If that
            one was your own object, pass it here.
        RETURNS: A `Predictions`.
        RAISES: The classifier is not fitted or was fitted on another table or encoder, or a setting
            is out of range.
        """
        chosen = self.choose_encoder(encoder)
        given, verdicts = list_texts(texts), self.verdicts if chosen else self.table_verdicts
        strings, additions = get_strings(given), self.find_additions(given)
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
        return Predictions(probabilities, np.array([*self.labels, None], object)[best].tolist())

    def choose_encoder(self, encoder: EncoderChoice) -> JobEncoder | None:
        self.table  # noqa: B018  Says so if the classifier is not fitted.
        trained = get_linked_encoder(self, self.cfg.get("encoder"))
        return match_encoder(trained, encoder, f"'{self.name}'", "train it again")

    def score_texts(self, texts: Sequence[str], additions: np.ndarray | None) -> np.ndarray:
        return self.head.score(make_batch(self.table, texts, self._get_word_scores(), additions))

    def find_additions(self, texts: Sequence[Text]) -> np.ndarray | None:
        """What the expansions add to each text's vector, if validation found that they help."""
        if not self.cfg["expansion_share"]:
            return None
        size = int(self.cfg["expansion_size"])
        vectors = encode_expansions(self.table, self._expand(texts), size)
        return self.cfg["expansion_share"] * vectors

    def set_annotations(self, docs: Sequence[Doc], predictions: Predictions) -> None:
        names = [self.cats_prefix + label for label in self.labels]
        key, rows = get_user_data_key(self.extension), predictions.probabilities.tolist()
        for doc, row, label in zip(docs, rows, predictions.labels, strict=True):
            doc.cats.update(zip(names, row, strict=True))
            doc.user_data[key] = label

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.set_annotations(docs, self.predict(docs))

    def fit_classes(
        self, data: LabelledTexts, dev: LabelledTexts | None, sources: Sequence[Text] = ()
    ) -> None:
        from .heads.encoder_fitter import fit_encoder_head
        from .heads.fitter import HeadFitter
        from .validation import Split, Validation, make_splits, sample

        table, choices = self._get_linked_table(), dict(self.choices)
        is_multilabel = data.is_multilabel or (dev is not None and dev.is_multilabel)
        splits = make_splits(data, dev, self.lang, self.seed)
        expand = None
        if self.expander_name:
            expand = self._prepare_expansions([*data.texts, *(dev.texts if dev else ())], sources)
        else:
            choices.update(expansion_share=[0], expansion_size=[0])
        fitter = HeadFitter(
            HEADS[self.head_name], table, data.targets.sum(axis=0), is_multilabel, expand
        )
        word_filter = self._get_filter()
        word_scores = word_filter.scores if word_filter else None
        unseeing = (
            word_filter.refit([split.training for split in splits])
            if word_filter
            else [None] * len(splits)
        )
        if not (word_scores and word_scores.power):
            choices["soft_weights"] = [0]
        settings, validation = fitter.choose_settings(choices, splits, unseeing)
        head = fitter.fit(data, word_scores, settings)
        if dev is not None:
            validation = Validation(fitter.score(head, dev, word_scores, settings), dev.targets)
        else:
            splits = [Split(training, sample(held_out)) for training, held_out in splits]
        self.verdicts = self.table_verdicts = fitter.make_verdicts(validation)
        linked = require_link(self, "encoder", self.name) if self.encoder_name else self.encoder
        self.encoder_head = None
        if linked:
            fitted = fit_encoder_head(JobEncoder(linked), fitter, data, splits, validation)
            self.encoder_head, validation = fitted
        if self.encoder_head:
            self.verdicts = fitter.make_verdicts(validation)
        if validation is not None:
            validation = Validation(
                self.verdicts.to_probabilities(validation.scores), validation.targets
            )
        else:
            logger.warning("No class has two different texts, so none is tested or calibrated.")
        self.validation = validation
        self.cfg = {
            "table": table.fingerprint,
            "word_filter": word_scores and word_scores.fingerprint,
            "encoder": linked.network.fingerprint if linked and self.encoder_head else None,
            "labels": data.labels,
            "may_have_no_label": not data.targets.any(axis=1).all(),
            "head": self.head_name,
            **settings,
        }
        self._blank_scores = head.score(make_batch(table, [""], None, None))[0]
        self.head = head

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        names = [self.cats_prefix + label for label in self.labels]
        return _score_classes(examples, names, self.verdicts.is_multilabel)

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
        self._blank_scores = arrays.pop("blank")
        self.table_verdicts = Verdicts(**settings.get("table_verdicts", settings["verdicts"]))
        own = settings.get("encoder_head")
        self.encoder_head = own and EncoderHead.from_state(own, arrays)
        self.head = HEADS[self.cfg["head"]](arrays)
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        register_label_extension(self.key)

    def _get_filter(self) -> VarianceWordFilter | None:
        if self.word_filter_name is None:
            return None
        found = require_link(self, "word_filter", self.name)
        found.table  # noqa: B018
        return found

    def _get_word_scores(self) -> WordScores | None:
        word_filter = self._get_filter()
        scores = word_filter.scores if word_filter else None
        if self.cfg["word_filter"] != (scores and scores.fingerprint):
            raise TextsimError(
                f"'{self.name}' was fitted with another word filter than it has now. Fit it again."
            )
        return adapt(scores, self.cfg)

    def _expand(self, texts: Sequence[Text]) -> list[Any]:
        """Docs bring their expansions. The components before this one find the others'."""
        expander = require_link(self, "expander", self.name)
        found = [expander.get_expansions(text) if isinstance(text, Doc) else None for text in texts]
        missing = [position for position, listed in enumerate(found) if listed is None]
        if missing and self.nlp is not None:
            strings = get_strings([texts[at] for at in missing])
            docs = run_earlier_components(self.nlp, self.name, strings)
            for position, doc in zip(missing, docs, strict=True):
                found[position] = expander.get_expansions(doc)
        return found

    def _prepare_expansions(
        self, texts: Sequence[str], sources: Sequence[Text]
    ) -> Callable[[Sequence[str], int], np.ndarray]:
        known = {get_string(text): text for text in (*texts, *sources)}
        expansions, table = self._expand(list(known.values())), self._get_linked_table()
        rows = {text: row for row, text in enumerate(known)}
        encode = cache(lambda size: encode_expansions(table, expansions, size))
        return lambda some, size: encode(size)[[rows[text] for text in some]]


def _check_abstention(share: float) -> float:
    if not 0 <= share < 1:
        raise TextsimError(f"`abstention` is a share from 0 to below 1, not {share}.")
    return share


def _score_classes(
    examples: Iterable[Example], labels: Sequence[str], is_multilabel: bool
) -> dict[str, Any]:
    """The scores of spaCy's textcat, and how often the likeliest label is right."""
    labelled = [example for example in examples if set(labels) & set(example.reference.cats)]
    if not labelled:
        return {}
    hits = [
        example.reference.cats.get(max(labels, key=example.predicted.cats.__getitem__), 0) >= 0.5
        for example in labelled
    ]
    scores = Scorer.score_cats(labelled, "cats", labels=labels, multi_label=is_multilabel)
    return {**scores, "cats_accuracy": float(np.mean(hits))}
