"""What a job reads of its texts: what they say, where the model knows their language."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy.language import Language

from ..text.cleaning.cleaner import RAW, Cleaner
from ..text.cleaning.set_aside import SetAside, survey
from .foreign import Foreign, find_foreign
from .job_encoder import JobEncoder
from .pipelines import find_vectorizer


@dataclass(frozen=True)
class Content:
    originals: Sequence[str]
    texts: list[str]
    cleaner: Cleaner
    foreign: Foreign

    @cached_property
    def is_foreign(self) -> np.ndarray:
        return self.foreign.languages != ""

    @cached_property
    def set_aside(self) -> SetAside:
        return survey(self.cleaner, self.originals, self.texts)

    @property
    def notes(self) -> list[str]:
        """Lines for a job's summary."""
        return list(filter(None, [self.set_aside.summary, self.foreign.summary]))


def choose_cleaner(nlp: Language, raw: bool, file_texts: Sequence[str] = ()) -> Cleaner:
    """It learns what recurs in `file_texts`. A pipeline of format 1 reads its texts raw."""
    vectorizer = find_vectorizer(nlp)
    if raw or (vectorizer and not vectorizer.borrows_encoder):
        return RAW
    return Cleaner.learn(file_texts)


def read_content(
    nlp: Language,
    texts: Sequence[str],
    cleaner: Cleaner,
    encoder: JobEncoder | None,
    *,
    refuse: bool = True,
    source: str = "The texts",
) -> Content:
    """With `refuse`, texts that are mostly in a language unknown to the model are an error."""
    said = cleaner.clean(texts)
    foreign = find_foreign(nlp, encoder, said)
    if refuse:
        foreign.check(source)
    return Content(texts, said, cleaner, foreign)
