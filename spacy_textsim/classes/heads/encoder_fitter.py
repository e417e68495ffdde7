"""Fitting the encoder's head, with its share of the say chosen on held-out texts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...vectors.job_encoder import JobEncoder
from ...vectors.remembering import Remembering
from ..labels import LabelledTexts
from ..validation import Split, Validation
from .encoder_head import EncoderHead
from .fitter import HeadFitter, invent_examples

SHARES = 0.5, 0.3, 0.75, 1.0
# The embedded encoder reads at most this many training texts, shared equally among the classes.
MAX_TRAINING_TEXTS = 10_000
# Nor does it read a text that looks more off topic than all but this share of the held-out ones.
OFF_TOPIC_SHARE, MAX_FLOOR = 0.01, -0.5


def fit_encoder_head(
    encoder: JobEncoder,
    fitter: HeadFitter,
    data: LabelledTexts,
    splits: Sequence[Split],
    validation: Validation | None,
) -> tuple[EncoderHead | None, Validation | None]:
    """`validation` holds the first head's scores for the splits' held-out texts, and is revised.

    The embedded encoder gets no head unless those texts gain by it.
    """
    if not encoder.suits(data.texts):
        return None, validation
    encode = Remembering(encoder.skim, limit=np.inf)
    read_rows = data.rows if encoder.is_named else _choose_rows(data)

    def fit(training: LabelledTexts) -> EncoderHead:
        training = training.take(np.flatnonzero(np.isin(training.rows, read_rows)))
        invented, their_targets = invent_examples(fitter.table, training)
        vectors = encode(training.texts + invented)
        targets = np.vstack([training.targets, their_targets])
        return EncoderHead.fit(vectors, targets, encoder.is_named, fitter.is_multilabel)

    head = fit(data)
    if validation is None:
        return head, None
    heads = [head if training is data else fit(training) for training, _ in splits]
    floor = min(float(np.quantile(validation.scores.max(axis=1), OFF_TOPIC_SHARE)), MAX_FLOOR)
    ends = np.cumsum([len(held_out) for _, held_out in splits])
    tried: list[tuple[EncoderHead | None, Validation]] = []
    if not encoder.is_named:
        tried.append((None, validation))
    for share in SHARES:
        revised = validation.scores.copy()
        for own, split, scores in zip(heads, splits, np.split(revised, ends[:-1]), strict=True):
            replace(own, share=share, floor=floor).revise(scores, split.held_out.texts, encode)
        candidate = replace(head, share=share, floor=floor)
        tried.append((candidate, Validation(revised, validation.targets)))
    return max(tried, key=lambda one: fitter.measure(one[1]).sum())


def _choose_rows(data: LabelledTexts) -> np.ndarray:
    order = np.random.default_rng(0).permutation(len(data))
    classes = data.targets.argmax(axis=1)[order]
    by_class = np.argsort(classes, kind="stable")
    ranks = np.arange(len(data)) - classes[by_class].searchsorted(classes[by_class])
    return data.rows[order[by_class][np.argsort(ranks, kind="stable")[:MAX_TRAINING_TEXTS]]]
