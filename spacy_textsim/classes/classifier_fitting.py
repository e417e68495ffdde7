"""How a sif_classifier learns. sif_classifier.py has how it answers."""

import logging
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ..core.links import require_link
from ..vectors.foreign import Foreign
from ..vectors.job_encoder import JobEncoder
from ..vectors.sentence_encoder import SentenceEncoder
from .examples import Examples
from .expansions import ReadsExpansions
from .filter.variance import WordScores
from .filter.variance_word_filter import VarianceWordFilter
from .fitted import FittedOnClasses
from .heads.base import Head, make_batch
from .heads.encoder_head import EncoderHead
from .heads.linear import LinearHead
from .heads.rbf import RbfHead
from .verdicts import Verdicts

if TYPE_CHECKING:
    from .validation import HeldOut

logger = logging.getLogger(__name__)

HEADS: dict[str, type[Head]] = {"linear": LinearHead, "rbf": RbfHead}


class FitsHeads(FittedOnClasses, ReadsExpansions):
    lang: str
    seed: int
    head_name: str
    choices: Mapping[str, Sequence[float]]
    word_filter_name: str | None
    word_filter: VarianceWordFilter | None = None
    encoder_name: str | None
    encoder: SentenceEncoder | None = None

    head: Head
    encoder_head: EncoderHead | None = None
    verdicts: Verdicts
    table_verdicts: Verdicts  # for scores that no encoder has revised

    def fit_classes(self, examples: Examples) -> "HeldOut | None":
        from .heads.encoder_fitter import EncoderFitter
        from .heads.ensemble import EnsembleFitter
        from .heads.fitter import HeadFitter
        from .validation import HeldOut, Split, make_splits, sample

        data, dev, unlabelled = examples.data, examples.dev, examples.sample_unlabelled()
        table, encoder, choices = self._get_linked_table(), self._get_encoder(), dict(self.choices)
        splits = make_splits(data, dev, self.lang, self.seed)
        if dev is None:
            splits = [Split(training, sample(held_out)) for training, held_out in splits]
        expand = None
        if self.expander_name:
            texts = [*data.texts, *(dev.texts if dev else ()), *unlabelled]
            expand = self._prepare_expansions(
                table, [examples.sources.get(one, one) for one in texts]
            )
        else:
            choices.update(expansion_share=[0], expansion_size=[0])
        word_scores: Sequence[WordScores | None] = [None] * (1 + len(splits))
        if word_filter := self._get_filter():
            word_scores = [word_filter.scores, *word_filter.refit([one.training for one in splits])]
        if not (word_filter and word_filter.scores.power):
            choices["soft_weights"] = [0]

        is_multilabel = data.is_multilabel or (dev is not None and dev.is_multilabel)
        sizes = data.targets.sum(axis=0)
        fitter = HeadFitter(HEADS[self.head_name], table, sizes, is_multilabel, expand)
        second = EncoderFitter(encoder, fitter) if encoder and encoder.suits(data.texts) else None
        both = EnsembleFitter(fitter, second, word_scores)
        fitted = both.fit(data, splits, choices)
        if unlabelled:
            fitted = both.learn_from(unlabelled, fitted, data, splits)

        self.head, self.encoder_head = fitted.head, next(iter(fitted.encoder_heads), None)
        self.table_verdicts = fitter.make_verdicts(fitted.table_validation)
        self.verdicts = fitter.make_verdicts(fitted.validation)
        self.cleaner = examples.cleaner
        self._blank_scores = self.head.score(make_batch(table, [""], None, None))[0]
        self.cfg = {
            "table": table.fingerprint,
            "word_filter": word_filter.scores.fingerprint if word_filter else None,
            "encoder": encoder.fingerprint if encoder and self.encoder_head else None,
            "cleaner": self.cleaner.to_settings(),
            "labels": data.labels,
            "classes": list(data.classes),
            "may_have_no_label": not data.targets.any(axis=1).all(),
            "head": self.head_name,
            "guessed_texts": fitted.guessed_texts,
            **fitted.settings,
        }
        if fitted.validation is None:
            logger.warning("No class has two different texts, so none is tested or calibrated.")
            return None
        probabilities = self.verdicts.to_probabilities(fitted.validation.scores)
        return HeldOut.join([split.held_out for split in splits], probabilities)

    def find_foreign(self, texts: Sequence[str]) -> Foreign:
        """By the table and the encoder that it would be trained with."""
        return Foreign(texts, self.lang, self._get_linked_table(), self._get_encoder())

    def _screen(self, examples: Examples) -> Examples:
        return examples.screen(self.find_foreign, "the texts")[0]

    def _get_encoder(self) -> JobEncoder | None:
        linked = require_link(self, "encoder", self.name) if self.encoder_name else self.encoder
        return JobEncoder(linked) if linked else None

    def _get_filter(self) -> VarianceWordFilter | None:
        if self.word_filter_name is None:
            return None
        found = require_link(self, "word_filter", self.name)
        found.table  # noqa: B018
        return found
