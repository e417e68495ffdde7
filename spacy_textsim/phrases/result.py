from collections.abc import Iterable, Mapping
from typing import Any

from ..io.results import Result
from ..vectors.content import Content
from .keyphrase import KEY, Keyphrase
from .summary import PhraseSummary


class Keyphrases(Result):
    """The key phrases of each text. Its page is that of `to_summary()`.

    phrases: For each text a list of `Keyphrase`, best first.
    content: What was read of the texts. Its `notes` say what was set aside or is foreign.
    """

    def __init__(
        self, phrases: list[list[Keyphrase]], content: Content, lang: str, source: str, labels: Any
    ) -> None:
        self.phrases, self.row_labels = phrases, labels
        self.content, self._lang, self._source = content, lang, source

    def to_summary(self, by: Iterable[Any] | None = None, top: int | None = None) -> PhraseSummary:
        """Count the rows that list each phrase, as `--summary` does.

        by: A value for each text, such as a column. Each value's texts are also counted apart.
        top: The most phrases to list, for all the texts and for each value.
        RETURNS: A `PhraseSummary`, with its own `to_frame` and `to_html`.
        RAISES: `by` has another length than the texts.
        """
        return PhraseSummary(self.phrases, self.content, self._lang, self._source, by, top)

    def summarize(self) -> str:
        return f"{sum(map(bool, self.phrases)):,} of {len(self.phrases):,} rows have key phrases."

    def list_columns(self) -> Mapping[str, Any]:
        return {KEY: [[phrase.text for phrase in own] for own in self.phrases]}

    def list_shown_columns(self) -> Mapping[str, Any]:
        joined = [", ".join(own) for own in self.list_columns()[KEY]]
        return {"text": self.content.originals, KEY: joined}

    def render_page(self) -> str:
        return self.to_summary().render_page()
