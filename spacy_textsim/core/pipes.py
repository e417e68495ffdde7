"""Base classes of our components."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from spacy import util
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer, set_dropout_rate

from .links import finish_links


class BatchPipe(Pipe):
    """A component that annotates Docs in batches and is saved as one file."""

    file_name: str
    name: str
    max_batch_size = 1000

    def annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        raise NotImplementedError

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in util.minibatch(stream, size=min(batch_size, self.max_batch_size)):
            try:
                self.annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, self.file_name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, self.file_name).read_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        finish_links()
        # spaCy's Pipe holds the name outside `__dict__`.
        return type(self).__new__, (type(self),), self.__dict__ | {"name": self.name}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.name = self.__dict__.pop("name")


class TrainedBatchPipe(BatchPipe):
    """One whose Thinc model learns in spaCy's training loop."""

    is_trainable = True
    model: Model

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        set_dropout_rate(self.model, drop)
        if (loss := self.backpropagate(examples)) is not None:
            losses[self.name] += loss
            if sgd not in (None, False):
                self.finish_update(sgd)
        return losses

    def backpropagate(self, examples: list[Example]) -> float | None:
        """Add the batch's gradients. Returns its loss, or None if it has nothing to learn from."""
        raise NotImplementedError

    def finish_update(self, sgd: Any) -> None:
        self.model.finish_update(sgd)

    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        with self.model.use_params(params):
            yield
