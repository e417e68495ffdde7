"""An encoder's say in keyphrases: a phrase gains by its cosine with the whole text."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.progress import track
from ..core.texts import Text, get_strings
from ..vectors.job_encoder import JobEncoder
from ..vectors.remembering import Remembering
from .keyphrase import Keyphrase
from .keyphrase_ranker import KeyphraseRanker

CANDIDATES_A_PLACE = 2
TEXTS_AT_ONCE = 512


def extract_with_encoder(
    extractor: Any, encoder: JobEncoder, texts: Sequence[Text]
) -> Iterator[list[Keyphrase]]:
    """A ranker offers more phrases than are kept. A tagger's only change their order."""
    limit, encode = None, Remembering(encoder.encode)
    if isinstance(extractor, KeyphraseRanker):
        limit, extractor = extractor.ranking.max_phrases, copy(extractor)
        extractor.ranking = replace(extractor.ranking, max_phrases=CANDIDATES_A_PLACE * limit)
    for start in track(range(0, len(texts), TEXTS_AT_ONCE), "Weighing phrases"):
        batch = texts[start : start + TEXTS_AT_ONCE]
        found = extractor.extract(batch)
        vectors = encode([phrase.text for phrases in found for phrase in phrases])
        by_text = np.split(vectors, np.cumsum(list(map(len, found)))[:-1])
        for phrases, own, whole in zip(found, by_text, encode(get_strings(batch)), strict=True):
            merits = own @ whole + [phrase.score for phrase in phrases]
            yield [phrases[at] for at in np.argsort(-merits, kind="stable")[:limit]]
