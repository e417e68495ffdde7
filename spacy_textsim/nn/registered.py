"""Readers and callbacks for spaCy's configs. spaCy imports this module at start-up."""

from collections.abc import Callable, Iterable, Sequence
from operator import length_hint
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Corpus, Example
from spacy.util import minibatch, registry
from thinc.api import Model

from ..core.errors import TextsimError

ExampleReader = Callable[[Language], Iterable[Example]]

_SKIPPED = "skipped_in_training"
_CALIBRATE = "spacy-textsim.Calibrate.v1"


@registry.readers("spacy-textsim.CachedCorpus.v1")
def create_cached_corpus(
    path: Path | None, annotate: Sequence[str] = (), run_frozen: bool = False
) -> ExampleReader:
    """A .spacy corpus that is tokenised once, and run once through the components named.

    `run_frozen` adds all the frozen ones. They are off while the pipeline is initialised.
    """
    examples: list[Example] = []

    def read(nlp: Language) -> list[Example]:
        if not examples:
            examples.extend(Corpus(path)(nlp))  # type: ignore[arg-type]
            wanted = {*annotate, *(_list_frozen(nlp) if run_frozen else ())}
            wanted &= {*nlp.pipe_names, *nlp.meta.get(_SKIPPED, ())}
            if run_frozen and examples and not wanted:
                _try_frozen(nlp, examples[0].predicted.copy())
            docs: Iterable[Doc] = [example.predicted for example in examples]
            for name, component in nlp.components:
                if name in wanted:
                    docs = _run_component(component, docs)
            for example, doc in zip(examples, docs, strict=True):
                # A tok2vec's output is spent by now, and training would copy it at every step.
                doc.tensor = doc.tensor[:0].copy() if run_frozen else doc.tensor
                example.predicted = doc
        return list(examples)

    return read


def _list_frozen(nlp: Language) -> list[str]:
    return nlp.config["training"]["frozen_components"]


def _try_frozen(nlp: Language, doc: Doc) -> None:
    """A missing parser is then named at initialisation. Those after a trained one are not ready."""
    component: Any
    for name, component in nlp.components:
        if name not in _list_frozen(nlp):
            break
        doc = component(doc)


def _run_component(component: Any, docs: Iterable[Doc]) -> Iterable[Doc]:
    return component.pipe(docs) if hasattr(component, "pipe") else map(component, docs)


@registry.batchers("spacy-textsim.ScaledBatches.v1")
def create_scaled_batches(size: int, max_batches: int) -> Callable[[Iterable], Iterable[list]]:
    """Batches of `size`, or larger ones where an epoch would take more than `max_batches`."""
    return lambda examples: minibatch(examples, max(size, -(-length_hint(examples) // max_batches)))


@registry.misc("spacy-textsim.Lines.v1")
def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8 file, as `texts` for a vectorizer to fit on."""
    return [line for line in Path(path).read_text("utf-8-sig").split("\n") if line.strip()]


@registry.callbacks(_CALIBRATE)
def create_calibration(corpus: ExampleReader) -> Callable[[Language], Language]:
    """For [training.before_to_disk]: calibrate the components in training on held-out data."""

    def calibrate(nlp: Language) -> Language:
        for name in nlp.meta.pop(_SKIPPED, []):
            nlp.enable_pipe(name)
        component: Any
        for name, component in nlp.pipeline:
            if name in _list_frozen(nlp):
                continue
            model = getattr(component, "model", None)
            if hasattr(component, "calibrate"):
                component.calibrate(list(corpus(nlp)), nlp)
            elif isinstance(model, Model) and "calibrate" in model.attrs:
                model.attrs["calibrate"](model, list(corpus(nlp)), component.labels)
        return nlp

    return calibrate


@registry.callbacks("spacy-textsim.SkipFrozen.v1")
def create_skip_frozen() -> Callable[[Language, dict[str, Any]], None]:
    """For [training.before_update]: keep evaluation from running what CachedCorpus has run.

    Calibrate, as [training.before_to_disk], enables the components again.
    """

    def skip(nlp: Language, progress: dict[str, Any]) -> None:
        if (nlp.config["training"]["before_to_disk"] or {}).get("@callbacks") != _CALIBRATE:
            raise TextsimError(
                f"SkipFrozen needs {_CALIBRATE} as [training.before_to_disk], or the frozen "
                "components would be saved disabled. Add it, or remove [training.before_update]."
            )
        for name in set(_list_frozen(nlp)).intersection(nlp.pipe_names):
            nlp.meta.setdefault(_SKIPPED, []).append(name)
            nlp.disable_pipe(name)

    return skip
