"""An encoder's say in keyphrases: a phrase gains by its cosine with the whole text."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.progress import track
from ..vectors.job_encoder import JobEncoder
from ..vectors.remembering import Remembering
from .keyphrase import Keyphrase

TEXTS_AT_ONCE = 512


def reorder_phrases(
    encoder: JobEncoder, texts: Sequence[str], found: Sequence[list[Keyphrase]]
) -> Iterator[list[Keyphrase]]:
    encode = Remembering(encoder.encode)
    for start in track(range(0, len(texts), TEXTS_AT_ONCE), "Weighing phrases"):
        batch = slice(start, start + TEXTS_AT_ONCE)
        vectors = encode([phrase.text for phrases in found[batch] for phrase in phrases])
        by_text = np.split(vectors, np.cumsum(list(map(len, found[batch])))[:-1])
        for phrases, own, whole in zip(found[batch], by_text, encode(texts[batch]), strict=True):
            merits = (own @ whole + [phrase.score for phrase in phrases]).tolist()
            scored = (one._replace(score=merit) for one, merit in zip(phrases, merits, strict=True))
            yield sorted(scored, key=lambda phrase: -phrase.score)
