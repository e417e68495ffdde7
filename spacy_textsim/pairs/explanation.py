from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..io.results import Result
from ..vectors.content import Content
from .alignment.differences import Part
from .marks import describe_differences, mark_pair


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    """What `explain` finds in two texts. Its table has a row for each part.

    score: The probability that they mean the same.
    agreements: A `Part` for each stretch in which they agree.
    differences: A `Part` for each stretch in which they differ, the gravest first.
    content: The two texts, and how they were read.
    """

    score: float
    agreements: list[Part]
    differences: list[Part]
    content: Content = field(compare=False)

    @property
    def verdict(self) -> str:
        return f"{self.score:.3f}  {'same' if self.score >= 0.5 else 'different'}"

    def mark_texts(self) -> tuple[list[tuple[str, bool]], ...]:
        """Each text in stretches, with whether they differ."""
        one, other = self.content.originals
        return mark_pair(one, other, self.differences)

    def summarize(self) -> str:
        differences = describe_differences(self.differences, len(self.differences))
        return "; ".join(filter(None, [self.verdict, differences, self.content.foreign.summary]))

    def list_columns(self) -> Mapping[str, Any]:
        parts = self.differences + self.agreements
        columns = {name: [getattr(part, name) for part in parts] for name in Part._fields}
        return {"differs": [at < len(self.differences) for at in range(len(parts))], **columns}

    def render_page(self) -> str:
        from ..core.pages import render_page  # Most calls need no templates.

        return render_page("pairs/explanation.html", explanation=self)
