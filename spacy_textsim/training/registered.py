"""Readers and callbacks for spaCy's configs. spaCy imports this module at start-up."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.util import registry

ExampleReader = Callable[[Language], Iterable[Example]]

_SKIPPED = "skipped_in_training"


@registry.readers("spacy-textsim.CachedCorpus.v1")
def create_cached_corpus(path: Path | None, annotate: Sequence[str] = ()) -> ExampleReader:
    """A .spacy corpus that is tokenised once, and run once through the components named."""
    examples: list[Example] = []

    def read(nlp: Language) -> list[Example]:
        if not examples:
            examples.extend(Corpus(path)(nlp))  # type: ignore[arg-type]
            if annotate:
                others = [name for name in nlp.pipe_names if name not in annotate]
                docs = nlp.pipe([example.predicted for example in examples], disable=others)
                for example, doc in zip(examples, docs, strict=True):
                    example.predicted = doc
        return list(examples)

    return read


@registry.misc("spacy-textsim.Lines.v1")
def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8 file, as `texts` for a vectorizer to fit on."""
    return [line for line in Path(path).read_text("utf-8-sig").split("\n") if line.strip()]


@registry.callbacks("spacy-textsim.Calibrate.v1")
def create_calibration(corpus: ExampleReader) -> Callable[[Language], Language]:
    """For [training.before_to_disk]: calibrate the components in training on held-out data."""

    def calibrate(nlp: Language) -> Language:
        frozen = nlp.config["training"]["frozen_components"]
        for name in nlp.meta.pop(_SKIPPED, []):
            nlp.enable_pipe(name)
        for name, component in nlp.pipeline:
            if name not in frozen and hasattr(component, "calibrate"):
                component.calibrate(list(corpus(nlp)), nlp)
        return nlp

    return calibrate


@registry.callbacks("spacy-textsim.SkipFrozen.v1")
def create_skip_frozen(names: Sequence[str]) -> Callable[[Language, dict[str, Any]], None]:
    """For [training.before_update]: keep evaluation from running what CachedCorpus has run.

    Calibrate, as [training.before_to_disk], enables the components again.
    """

    def skip(nlp: Language, progress: dict[str, Any]) -> None:
        for name in set(names).intersection(nlp.pipe_names):
            nlp.meta.setdefault(_SKIPPED, []).append(name)
            nlp.disable_pipe(name)

    return skip
