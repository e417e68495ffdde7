"""Topics as a page and as a line of counts."""

from collections.abc import Sequence

import numpy as np
from spacy.language import Language

from ..core.pages import render_page
from ..vectors.job_encoder import EncoderChoice, choose_encoder
from ..vectors.pipelines import find_table
from .finder import Topics
from .map import HEIGHT, WIDTH, draw_map
from .members import OTHER

OTHER_TEXTS = 15


def render_topic_page(
    nlp: Language, found: Topics, texts: Sequence[str], source: str, encoder: EncoderChoice = None
) -> str:
    chosen = choose_encoder(nlp, encoder)
    encode = chosen.encode if chosen and chosen.is_named else find_table(nlp).encode
    points, names = draw_map(encode, found, texts)
    others = np.flatnonzero(found.topic_of == OTHER)
    misfits = {texts[row]: row for row in others.tolist() if texts[row].strip()}
    shown = np.random.default_rng(0).permutation(list(misfits.values()))[:OTHER_TEXTS]
    return render_page(
        "topics/page.html",
        source=source,
        summary=summarize(found),
        topics=found.topics,
        texts=texts,
        other_count=len(others),
        other_rows=sorted(shown.tolist()),
        points=points,
        names=names,
        width=WIDTH,
        height=HEIGHT,
    )


def summarize(found: Topics) -> str:
    others = int((found.topic_of == OTHER).sum())
    return (
        f"Rows: {len(found.topic_of):,}. Topics: {len(found.topics)}. Left in 'other': {others:,}."
    )
