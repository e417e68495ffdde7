"""Fitting the encoder's head. Held-out texts choose its share of the say, and when it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.progress import track
from ...vectors.job_encoder import JobEncoder
from ...vectors.remembering import Remembering
from ..labels import LabelledTexts, rank_in_class
from ..validation import Split, Validation
from .encoder_head import EncoderHead, LinearSvms
from .fitter import HeadFitter, invent_examples
from .kernel_svms import KernelSvms

SHARES = 0.35, 0.75, 1.0
MARGINS = np.arange(3, 21) / 20
# The encoder reads further texts as long as that many of them should give one more right answer.
READINGS_FOR_A_HIT = 100
# The kernel takes this many training texts, shared equally among the classes.
MAX_TRAINING_TEXTS = 10_000
# Beyond this many, a named encoder does better with linear SVMs on them all.
MAX_SAMPLED_TEXTS = 20_000
# The embedded one reads no text that looks more off topic than all but this share of the held-out.
OFF_TOPIC_SHARE, MAX_FLOOR = 0.01, -0.5


@dataclass(frozen=True)
class EncoderFitter:
    encoder: JobEncoder
    fitter: HeadFitter

    @cached_property
    def encode(self) -> Remembering:
        return Remembering(self.encoder.skim, limit=np.inf)

    def fit(
        self, data: LabelledTexts, splits: Sequence[Split], first: Validation | None
    ) -> tuple[list[EncoderHead], Validation | None]:
        """A head for all the texts and one for each split, and `first` as they revise it.

        The embedded encoder gets no heads unless the held-out texts gain by it.
        """
        if first is None:
            return [self._fit(data, data)], None
        others = [self._fit(split.training, data) for split in track(splits, "Asking the encoder")]
        head, scores = others[0], first.scores
        floor = min(float(np.quantile(scores.max(axis=1), OFF_TOPIC_SHARE)), MAX_FLOOR)
        ends = np.cumsum([len(held_out) for _, held_out in splits])
        second = scores.copy()
        for own, split, part in zip(others, splits, np.split(second, ends[:-1]), strict=True):
            outright = replace(own, share=1, margin=MARGINS[-1], floor=floor)
            outright.revise(part, split.held_out.texts, self.encode)

        def mix(share: float | np.ndarray) -> Validation:
            return Validation(scores + np.float32(share) * (second - scores), first.targets)

        shares = SHARES if head.reads_all else (0, *SHARES)
        share = max(shares, key=lambda share: self.fitter.measure(mix(share)).sum())
        if not share:
            return [], first
        margin = self._choose_margin(head.measure_margins(scores), first, mix(share))
        final = head if splits[0].training is data else self._fit(data, data)
        heads = [replace(one, share=share, margin=margin, floor=floor) for one in (final, *others)]
        return heads, mix(share * heads[0].doubts(scores)[:, None])

    def _fit(self, training: LabelledTexts, data: LabelledTexts) -> EncoderHead:
        is_linear = self.encoder.is_named and len(data) > MAX_SAMPLED_TEXTS
        training = training if is_linear else _sample_evenly(training)
        invented, their_targets = invent_examples(self.fitter.table, training)
        vectors = self.encode(training.texts + invented)
        targets = np.vstack([training.targets, their_targets])
        svms = (LinearSvms if is_linear else KernelSvms).fit(vectors, targets)
        return EncoderHead(svms, self.encoder.is_named, self.fitter.is_multilabel)

    def _choose_margin(self, margins: np.ndarray, first: Validation, mixed: Validation) -> float:
        """The gains are those that the probabilities expect, since counted ones are noisy."""
        verdicts = self.fitter.calibrate(mixed)
        chances = verdicts.to_probabilities(mixed.scores)
        before, after = map(verdicts.choose, (verdicts.to_probabilities(first.scores), chances))
        worth = (2 * chances - 1 if verdicts.is_multilabel else chances) * (1.0 * after - before)
        gains = worth.sum(axis=1) - 1 / READINGS_FOR_A_HIT
        return float(max(MARGINS, key=lambda margin: gains[margins < margin].sum()))


def _sample_evenly(data: LabelledTexts) -> LabelledTexts:
    order = np.random.default_rng(0).permutation(len(data))
    ranks = rank_in_class(data.targets.argmax(axis=1)[order])
    return data.take(np.sort(order[np.argsort(ranks, kind="stable")[:MAX_TRAINING_TEXTS]]))
