"""How a component finds the earlier one that it names: as spaCy's listeners find their tok2vec."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from .errors import TextsimError

Linked = TypeVar("Linked")

# In place of a name: the nearest earlier provider, if there is one.
ANY = "auto"


def walk_parts(component: Any) -> Iterator[Any]:
    """The component, and the layers of its model."""
    yield component
    if isinstance(getattr(component, "model", None), Model):
        yield from component.model.walk()


class Provider:
    """Sets `part.ROLE` to itself on each later component or layer whose `ROLE_name` names it."""

    role: str
    name: str

    # spaCy calls `find_listeners` only if the rest of its ListenedToComponent protocol is there.
    model: Any = None
    listeners = listening_components = ()
    listener_map: dict[str, Any] = {}

    def add_listener(self, listener: Any, component_name: str) -> None:
        setattr(listener, self.role, self)

    def remove_listener(self, listener: Any, component_name: str) -> bool:
        return False

    def find_listeners(self, component: Any) -> None:
        for part in walk_parts(component):
            if getattr(part, f"{self.role}_name", None) in (self.name, ANY):
                self.add_listener(part, component.name)
            elif getattr(part, self.role, None) is self:
                # `rename_pipe` keeps this link, but the saved config would not. spaCy empties the
                # map whenever the pipeline changes.
                self.listener_map = {**self.listener_map, component.name: [part]}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        for user, (part,) in self.listener_map.items():
            if getattr(part, self.role) is self:
                old = getattr(part, f"{self.role}_name")
                raise TextsimError(
                    f"'{user}' knows '{self.name}' as '{old}', so the saved pipeline would not "
                    f"work. Call nlp.rename_pipe('{self.name}', '{old}')."
                )
        super().to_disk(path, exclude=exclude)  # type: ignore[misc]


def require_link(linked: Linked | None, user: str, factory: str, wanted: str | None) -> Linked:
    if linked is None:
        raise TextsimError(
            f"'{user}' needs a {factory} named '{wanted}', and none comes before it. Call "
            f"nlp.add_pipe('{factory}', name='{wanted}', before='{user}')."
        )
    return linked


def check_fingerprint(saved: str, vectorizer: Any, user: str, command: str) -> None:
    if saved != vectorizer.table.fingerprint:
        raise TextsimError(
            f"'{user}' was trained on another table than the one in '{vectorizer.name}'. "
            f"Restore that table, or run `textsim train {command} FILE --model PIPELINE -o DIR`."
        )


def run_earlier_components(nlp: Language, name: str, texts: Iterable[str | Doc]) -> list[Doc]:
    return list(nlp.pipe(texts, disable=nlp.component_names[nlp.component_names.index(name) :]))
