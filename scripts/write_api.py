"""Write docs/api.md from the docstrings: python scripts/write_api.py

A docstring's line `name: text` describes an argument or a field, `RETURNS:` the result, and
`RAISES:` when a TextsimError is raised. An indented line continues the one before.
"""

import inspect
import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy_textsim
from spacy_textsim import cluster
from spacy_textsim.io.results import Result

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
INTRODUCTION = """# Python reference

<!-- Made from the docstrings by scripts/write_api.py. -->

Every public function and class, with its arguments, result and errors. `textsim` stands for
`import spacy_textsim as textsim`. A component is what `nlp.add_pipe(NAME)` returns, and its own
page lists its settings. The [glossary](glossary.md) defines the terms.
"""
COMPONENTS = {
    "sif_vectorizer": "vectors.sif_vectorizer:SifVectorizer",
    "sentence_encoder": "vectors.sentence_encoder:SentenceEncoder",
    "paraphrase_scorer": "pairs.paraphrase_scorer:ParaphraseScorer",
    "variance_word_filter": "classes.filter.variance_word_filter:VarianceWordFilter",
    "sif_classifier": "classes.sif_classifier:SifClassifier",
    "keyphrase_ranker": "phrases.keyphrase_ranker:KeyphraseRanker",
    "keyphrase_tagger": "phrases.keyphrase_tagger:KeyphraseTagger",
    "semantic_unit_expander": "expansion.semantic_unit_expander:SemanticUnitExpander",
    "topic_assigner": "topics.topic_assigner:TopicAssigner",
}
RESULTS = [
    "io.results:Result",
    "duplicates.result:Duplicates",
    "pairs.explanation:Explanation",
    "pairs.alignment.differences:Part",
    "search.hits:Hit",
    "search.matches:Matches",
    "search.index:Changes",
    "topics.result:Topics",
    "topics.topic:Topic",
    "topics.trends:Breakdown",
    "classes.labelling.classification:Classification",
    "classes.labelling.next_rows:NextRows",
    "classes.audit.result:Audit",
    "classes.audit.result:Overlap",
    "classes.report:TrainingReport",
    "classes.sif_classifier:Predictions",
    "phrases.result:Keyphrases",
    "phrases.summary:PhraseSummary",
    "phrases.summary:PhraseCount",
    "phrases.keyphrase:Keyphrase",
    "classes.sean.attention:Attention",
]
# The other methods of a component serve spaCy or another component.
METHODS = {
    "SifTransformer": ["fit", "transform"],
    "sif_vectorizer": ["encode", "similarity", "fit"],
    "sentence_encoder": ["encode", "use"],
    "paraphrase_scorer": [],
    "variance_word_filter": ["fit", "class_words"],
    "sif_classifier": ["fit", "labels", "classes", "classify", "predict_probabilities", "predict"],
    "keyphrase_ranker": ["extract"],
    "keyphrase_tagger": ["extract", "calibrate"],
    "semantic_unit_expander": ["expand"],
    "topic_assigner": ["assign"],
    "Index": [
        "add",
        "update",
        "remove",
        "search",
        "match",
        "ids",
        "texts",
        "field_names",
        "to_disk",
        "from_disk",
    ],
    "Result": ["to_frame", "to_html"],
    "Explanation": [],
    "Matches": [],
    "Topics": ["labels", "groups", "is_new", "to_pipeline", "to_disk"],
    "Audit": [],
    "TrainingReport": ["accuracy"],
}


def list_entries() -> Iterator[tuple[str, str, Any]]:
    """Each public thing, after its section and its name."""
    for name in sorted(spacy_textsim.__all__, key=lambda name: (name[0].isupper(), name)):
        yield from with_members("Functions and classes", name, getattr(spacy_textsim, name))
    for name, path in COMPONENTS.items():
        yield from with_members("Components", name, pkgutil.resolve_name(f"spacy_textsim.{path}"))
    for path in RESULTS:
        result = pkgutil.resolve_name(f"spacy_textsim.{path}")
        yield from with_members("Results", result.__name__, result)
    for name in cluster.__all__:
        yield "On a cluster", f"cluster.{name}", getattr(cluster, name)


def with_members(section: str, name: str, thing: Any) -> Iterator[tuple[str, str, Any]]:
    yield section, name, thing
    if inspect.isclass(thing):
        ours = [base for base in thing.__mro__[::-1] if base.__module__.startswith("spacy_textsim")]
        fields = {field for base in ours for field in inspect.get_annotations(base)}
        fields |= set(vars(Result))
        members = dict.fromkeys(member for base in ours for member in vars(base))
        own = [member for member in members if member[0] != "_" and member not in fields]
        for member in METHODS.get(name, own):
            yield section, f"{name}.{member}", getattr(thing, member)


def list_parameters(section: str, thing: Any) -> list[inspect.Parameter]:
    """The arguments that a user passes, or a result's fields."""
    if inspect.isclass(thing) and (section == "Components" or issubclass(thing, Exception)):
        return []
    parameters = inspect.signature(thing).parameters.values() if callable(thing) else []
    return [own.replace(annotation=own.empty) for own in parameters if own.name != "self"]


def describe(section: str, name: str, thing: Any) -> str:
    parts = [f"### {name}"]
    if (parameters := list_parameters(section, thing)) and section != "Results":
        call = name if "." in name else f"textsim.{name}"
        parts.append(f"`{call}{inspect.Signature(parameters)}`")
    text = re.sub(r"\n +", " ", inspect.getdoc(thing))
    text = text.replace("RETURNS:", "- **Returns:**")
    text = text.replace("RAISES:", "- **Raises `TextsimError`:**")
    text = re.sub(r"(?m)^(\w+(?:, \w+)*): ", r"- `\1`: ", text)
    return "\n\n".join([*parts, text]) + "\n"


def render() -> str:
    sections: dict[str, list[str]] = {}
    for section, name, thing in list_entries():
        sections.setdefault(section, [f"## {section}\n"]).append(describe(section, name, thing))
    return "\n".join([INTRODUCTION, *map("\n".join, sections.values())])


if __name__ == "__main__":
    PAGE.write_text(render(), "utf-8")
