"""What an index asks of its encoder, and what it saves of it."""

from pathlib import Path

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.progress import track
from ..vectors.encoders import EMBEDDED
from ..vectors.job_encoder import (
    EncoderChoice,
    JobEncoder,
    choose_encoder,
    make_component,
    use_by_default,
)
from ..vectors.pipelines import find_encoder
from ..vectors.remembering import Encode
from ..vectors.saved_encoder import match_encoder
from .exact import Neighbours
from .index_file import SavedIndex

# A longer list gains little: the table seldom puts a right hit lower.
MIN_RESCORED = 30
HITS_AT_ONCE = 8192


def rescore(found: Neighbours, queries: list[str], texts: list[str], encode: Encode) -> None:
    """Order the table's hits by the mean of its cosine and the encoder's."""
    if not found.rows.size:
        return
    step = HITS_AT_ONCE // found.rows.shape[1] + 1
    for start in track(range(0, len(queries), step), "Reading the best hits"):
        rows, scores = (part[start : start + step] for part in found)
        listed = [texts[row] for row in rows.ravel().tolist()]
        asked, hits = np.split(encode(queries[start : start + step] + listed), [len(rows)])
        scores += np.einsum("qhi,qi->qh", hits.reshape(*rows.shape, -1), asked)
        order = np.argsort(-scores, axis=1, kind="stable")
        rows[:] = np.take_along_axis(rows, order, axis=1)
        scores[:] = np.take_along_axis(scores, order, axis=1) / 2


def reopen_encoder(
    nlp: Language, encoder: EncoderChoice, saved: SavedIndex, folder: Path
) -> JobEncoder | None:
    """By default, the one that the index was saved with."""
    owner, cure, lang = f"{folder}: the index", "index the texts again", str(nlp.lang)
    if saved.encoder_file is not None:
        held = make_component(lang, EMBEDDED).from_bytes(saved.encoder_file.tobytes())
        if encoder is None and held.awaits_object and (own := find_encoder(nlp)):
            encoder = None if own.awaits_object else JobEncoder(own)
        return match_encoder(held, encoder, owner, cure)
    chosen = choose_encoder(nlp, encoder)
    if encoder is not None:
        # The embedded encoder reads only the hits, so any index can have it.
        return match_encoder(None, chosen, owner, cure) if chosen and chosen.is_named else chosen
    if saved.encoder is None or not use_by_default(make_component(lang, EMBEDDED)):
        return None
    if chosen is None or chosen.fingerprint != saved.encoder:
        raise TextsimError(
            f"{owner} was made with another encoder, or another release of it. Open it with the "
            f"pipeline that made it, or with --encoder embedded or none, or {cure}."
        )
    return chosen
