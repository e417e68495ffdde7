"""What is kept of a run. It holds vectors and names, and no text but recurring wrapping."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..text.cleaning.cleaner import Cleaner
from .anchors import Anchors
from .topic import OTHER, OTHER_LABEL, Topic

SAVED_FIELDS = "label", "keyphrases", "group", "found_label", "merged_into", "is_discarded"


@dataclass(frozen=True, eq=False)
class TopicModel:
    """Anchors keep the numbers that they were found with, so any edit can be taken back."""

    topics: Sequence[Topic]
    anchors: Anchors
    cleaner: Cleaner
    usual_fit: float
    min_fit: float

    @property
    def least_fit(self) -> float:
        return self.min_fit * self.usual_fit

    @property
    def sure_fit(self) -> float:
        """What a text needs if no good group vouches for it: in a group of strays, or alone."""
        return (1 - (1 - self.min_fit) ** 2) * self.usual_fit

    @property
    def is_edited(self) -> bool:
        return any(one.label != one.found_label or not one.is_active for one in self.topics)

    @cached_property
    def heirs(self) -> np.ndarray:
        """For each topic, and last for OTHER, the number that its texts get after the edits."""
        heirs = np.full(len(self.topics) + 1, OTHER)
        for number in range(len(self.topics)):
            heir = number
            while (merged_into := self.topics[heir].merged_into) is not None:
                heir = merged_into
            heirs[number] = OTHER if self.topics[heir].is_discarded else heir
        return heirs

    def assign(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Topics before the edits, and fits."""
        topics, fits = self.anchors.assign(vectors)
        return np.where(fits < self.sure_fit, OTHER, topics), fits

    def spell(self, numbers: np.ndarray, field: str, other: Any = OTHER_LABEL) -> list[Any]:
        """That field of each number's topic."""
        values = [*(getattr(topic, field) for topic in self.topics), other]
        return [values[number] for number in numbers.tolist()]

    def list_values(self, topics: np.ndarray, fits: np.ndarray, seconds: np.ndarray) -> list[Any]:
        """A column for each of `list_fields`."""
        return [
            topics.tolist(),
            self.spell(topics, "label"),
            fits.astype(float).round(3).tolist(),
            self.spell(topics, "group"),
            [None if second == OTHER else second for second in seconds.tolist()],
            self.spell(seconds, "label", None),
        ]

    def get_state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        settings = {
            "topics": [{name: getattr(one, name) for name in SAVED_FIELDS} for one in self.topics],
            "cleaner": self.cleaner.to_settings(),
            "floor": self.anchors.floor,
            "usual_fit": self.usual_fit,
            "min_fit": self.min_fit,
        }
        vectors, topics = self.anchors.vectors.astype(np.float16), self.anchors.topics
        return settings, {"vectors": vectors, "topics": topics}

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        return cls(
            [Topic(**fields) for fields in settings["topics"]],
            Anchors(arrays["vectors"].astype(np.float32), arrays["topics"], settings["floor"]),
            Cleaner.from_settings(settings["cleaner"]),
            settings["usual_fit"],
            settings["min_fit"],
        )
