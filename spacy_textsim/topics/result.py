from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..io.results import Result
from ..vectors.pipeline_folders import save_pipeline
from .findings import Findings
from .page import render_topic_page
from .saving import check_nothing_lost, make_pipeline


@dataclass(repr=False, eq=False)
class Topics(Findings, Result):
    """What `find_topics` finds.

    topic_of: For each text, its topic's position in `topics`, or -1 for "other".
    topics: A list of `Topic`: the saved ones if there are any, then the others, the largest first.
    fits: For each text, its mean cosine with the three nearest texts of its topic, from 0 to 1.
    second_of: For each text, its second topic, or -1.
    timeline: With `times`, a `Breakdown` of the topics by period.
    comparison: With `by`, a `Breakdown` of the topics by value.
    notes: Lines on what was set aside or not found.
    run: The pipeline and texts that the page and `to_pipeline` read.
    """

    column_types = {"second_topic": "Int64"}

    def to_pipeline(self) -> Language:
        """Make a pipeline that gives new texts these topics.

        RETURNS: A copy of the pipeline that found them, with a `topic_assigner`.
        RAISES: No topic was found.
        """
        return make_pipeline(self.run.nlp, self.run.model, self.run.view)

    def to_disk(self, path: str | Path) -> None:
        """Save that pipeline, as `--save` does.

        path: A folder that is new, empty or an earlier pipeline.
        RAISES: No topic was found, the folder holds something else, or its components or edited
            topics would be lost.
        """
        check_nothing_lost(self.run, Path(path))
        save_pipeline(self.to_pipeline(), Path(path))

    def list_shown_columns(self) -> Mapping[str, Any]:
        numbers = [number for number, topic in enumerate(self.topics) if topic.size]
        fields = "label", "size", "cohesion", "group", "typical_sentence"
        columns = {name: [getattr(self.topics[at], name) for at in numbers] for name in fields}
        return {"topic": numbers, **columns}

    def render_page(self) -> str:
        return render_topic_page(self)
