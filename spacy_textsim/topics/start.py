"""What a run starts from: its texts as they are read, and the pipeline's saved topics."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from ..text.cleaning.cleaner import RAW
from ..vectors.content import Content, choose_cleaner, read_content
from ..vectors.job_encoder import EncoderChoice, choose_encoder, lend_table
from ..vectors.pipelines import find_table
from .anchors import Anchors
from .model import TopicModel
from .sample import Collection, Sample
from .saving import find_assigner
from .view import View

MIN_FIT = 0.4
PAIRED_TEXTS, MAX_FLOOR = 300, 0.8


class Start(NamedTuple):
    view: View
    content: Content
    collection: Collection
    sample: Sample
    model: TopicModel  # with no topics, if none are saved


def read_start(
    nlp: Language,
    texts: list[str],
    encoder: EncoderChoice,
    raw: bool,
    min_fit: float | None,
    sample_size: int,
    seed: int,
    source: str,
) -> Start:
    assigner, cleaner = find_assigner(nlp), choose_cleaner(nlp, raw, texts)
    model = assigner and assigner.saved
    if assigner and model:
        view = assigner.get_view(encoder)
        # A later file may have a footer of its own.
        model = replace(model, cleaner=model.cleaner.extend(cleaner.recurring))
        cleaner = RAW if raw else model.cleaner
    else:
        chosen = choose_encoder(nlp, encoder)
        view = View(find_table(lend_table(nlp, chosen)), chosen)
    content = read_content(nlp, texts, cleaner, view.encoder, source=source)
    known = zip(content.texts, content.is_foreign.tolist(), strict=True)
    collection = Collection(["" if foreign else text for text, foreign in known], sample_size, seed)
    drawn = collection.get_texts(collection.drawn)
    if view.encoder and drawn and not (model or view.encoder.suits(drawn)):
        view = View(view.table, None)
    sample = collection.encode_sample(view)
    if not model:
        floor = _measure_floor(sample.vectors[:PAIRED_TEXTS]) if view.is_named else 0.0
        anchors = Anchors(sample.vectors[:0], np.zeros(0, np.int64), floor)
        model = TopicModel([], anchors, cleaner, 0.0, MIN_FIT)
    if min_fit is not None:
        model = replace(model, min_fit=min_fit)
    return Start(view, content, collection, sample, model)


def _measure_floor(vectors: np.ndarray) -> float:
    """The cosine of the least related texts."""
    return float(np.quantile(vectors @ vectors.T, 0.01).clip(0, MAX_FLOOR)) if len(vectors) else 0.0
