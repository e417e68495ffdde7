from collections.abc import Sequence
from typing import NamedTuple

OTHER, OTHER_LABEL = -1, "other"


class Topic(NamedTuple):
    """One group of texts.

    label: Its name, which no other topic has.
    keyphrases: The phrases that mark it, best first.
    size: The number of its texts. A saved topic may have none.
    typical: The positions of up to five distinct texts, the nearest to its centre first.
    typical_sentence: A short text or an opening that stands for it.
    shares: For each of `keyphrases`, the share of its texts that hold the phrase.
    cohesion: The mean cosine between two of its texts, from 0 to 1.
    group: The name of its broad group.
    is_new: Whether this run added it to saved topics.
    trend: With `times`, "new" or "rising" if its share has grown beyond chance, else "".
    found_label: The name that it had before any edit.
    merged_into: The number of the topic that an edit gave its texts to, or None.
    is_discarded: Whether an edit left its texts as "other".
    """

    label: str
    keyphrases: Sequence[str]
    size: int = 0
    typical: Sequence[int] = ()
    typical_sentence: str = ""
    shares: Sequence[float] = ()
    cohesion: float = 0.0
    group: str = ""
    is_new: bool = False
    trend: str = ""
    found_label: str = ""
    merged_into: int | None = None
    is_discarded: bool = False

    @property
    def is_active(self) -> bool:
        """Whether it is neither merged into another nor discarded."""
        return self.merged_into is None and not self.is_discarded
