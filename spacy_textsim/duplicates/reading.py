"""Rows as de-duplication reads them: what each says, and what its wrapping tells."""

from collections.abc import Sequence
from hashlib import blake2b
from string import punctuation
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from ..pairs.pipelines import get_trained_stretches
from ..text.cleaning.cleaner import Cleaner
from ..vectors.content import Content, choose_cleaner
from ..vectors.foreign import find_foreign
from ..vectors.job_encoder import EncoderChoice, choose_encoder

SHOWN_LENGTH = 60
_EDGES = punctuation + " –—"


class Reading(NamedTuple):
    """Sure duplicates have equal asides: the names, links and quotes that were set aside."""

    texts: list[str]
    asides: list[str]
    is_foreign: np.ndarray

    def take(self, rows: np.ndarray) -> "Reading":
        listed = rows.tolist()
        texts, asides = ([column[row] for row in listed] for column in self[:2])
        return Reading(texts, asides, self.is_foreign[rows])

    def join(self, other: "Reading") -> "Reading":
        is_foreign = np.concatenate([self.is_foreign, other.is_foreign])
        return Reading(self.texts + other.texts, self.asides + other.asides, is_foreign)


def learn_cleaner(nlp: Language, raw: bool, *files: Sequence[str]) -> Cleaner:
    """Each file has its own footers, however small it is beside the other."""
    first, *others = (choose_cleaner(nlp, raw, texts) for texts in files)
    return first.extend(get_trained_stretches(nlp), *(other.recurring for other in others))


def read_texts(
    nlp: Language, texts: Sequence[str], cleaner: Cleaner, encoder: EncoderChoice
) -> tuple[Reading, Content]:
    said, asides = split_texts(cleaner, texts)
    content = Content(texts, said, cleaner, find_foreign(nlp, choose_encoder(nlp, encoder), said))
    return Reading(said, asides, content.is_foreign), content


def split_texts(cleaner: Cleaner, texts: Sequence[str]) -> tuple[list[str], list[str]]:
    """What each says, and its aside. A long aside is cut, and a digest stands for the rest."""
    said, asides = list(texts), [""] * len(texts)
    for row, draft in cleaner.unwrap(texts):
        details = (piece.detail.strip(_EDGES + "\n") for piece in draft.pieces)
        aside = " ".join(" ".join(details).split())
        if len(aside) > SHOWN_LENGTH:
            digest = blake2b(aside.encode(errors="surrogatepass"), digest_size=8).hexdigest()
            aside = f"{aside[:SHOWN_LENGTH]}…\n{digest}"
        said[row], asides[row] = draft.text, aside
    return said, asides


def show_aside(aside: str) -> str:
    return aside.partition("\n")[0]
