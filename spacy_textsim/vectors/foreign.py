"""Rows in a language that a job's model does not know."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from .job_encoder import JobEncoder
from .pipelines import CURE


@dataclass(frozen=True)
class Foreign:
    languages: np.ndarray  # for each row, the code of its language if that is unknown, else ""

    @property
    def summary(self) -> str:
        count = np.count_nonzero(self.languages)
        return f"{count:,} rows are in another language." if count else ""

    def check(self, source: str) -> None:
        if 2 * np.count_nonzero(self.languages) > len(self.languages):
            raise TextsimError(f"{source}: most texts are in another language. {CURE}")


def find_foreign(nlp: Language, encoder: JobEncoder | None, texts: Sequence[str]) -> Foreign:
    return Foreign(np.full(len(texts), "", "U3"))
