"""How a component finds the earlier one that it names: as spaCy's listeners find their tok2vec."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any
from weakref import WeakSet

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from .errors import TextsimError

# In place of a name: the nearest earlier provider, if there is one.
ANY = "auto"

_FACTORIES = {
    "vectorizer": "sif_vectorizer",
    "encoder": "sentence_encoder",
    "word_filter": "variance_word_filter",
    "expander": "semantic_unit_expander",
}
_PIPELINES: WeakSet[Language] = WeakSet()
# Those that got a component while others were disabled.
_HALF_LINKED: WeakSet[Language] = WeakSet()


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
                if getattr(part, self.role) is not self:
                    _leave_copies(component, self)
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


def watch_links(nlp: Language) -> None:
    """For a factory to call. spaCy never tells a component which pipelines hold it."""
    _PIPELINES.add(nlp)
    if nlp.disabled:
        _HALF_LINKED.add(nlp)


def finish_links() -> None:
    """spaCy links only the enabled components, and not again when the others are enabled."""
    if _HALF_LINKED:
        for nlp in list(_HALF_LINKED):
            _link_all(nlp)
            _HALF_LINKED.discard(nlp)


def get_link(part: Any, role: str) -> Any:
    """The provider that a component or layer names, or None."""
    finish_links()
    return getattr(part, role)


def require_link(part: Any, role: str, user: str) -> Any:
    if get_link(part, role) is None:
        # A layer inside one of spaCy's components comes through no factory of ours.
        for nlp in list(_PIPELINES):
            if any(part is held for _, pipe in nlp.components for held in walk_parts(pipe)):
                _link_all(nlp)
    if (linked := getattr(part, role)) is None:
        factory, wanted = _FACTORIES[role], getattr(part, f"{role}_name")
        raise TextsimError(
            f"'{user}' needs a {factory} named '{wanted}', and none comes before it. Call "
            f"nlp.add_pipe('{factory}', name='{wanted}', before='{user}')."
        )
    return linked


def _link_all(nlp: Language) -> None:
    for at, (_, provider) in enumerate(nlp.components):
        if isinstance(provider, Provider):
            for _, later in nlp.components[at + 1 :]:
                provider.find_listeners(later)


def _leave_copies(component: Any, provider: Provider) -> None:
    """`add_pipe(source=)` puts one object in two pipelines, and it can have only one link.

    So before it gets a new provider, each pipeline without that provider gets a copy of it.
    """
    for nlp in list(_PIPELINES):
        pipes = [pipe for _, pipe in nlp.components]
        if component in pipes and provider not in pipes:
            at = pipes.index(component)
            shared = [nlp, nlp.vocab, *pipes[:at], *pipes[at + 1 :]]
            copy = deepcopy(component, {id(kept): kept for kept in shared})
            copy.name = nlp.component_names[at]
            nlp._components[at] = copy.name, copy
            _link_all(nlp)


def check_fingerprint(saved: str, vectorizer: Any, user: str, command: str) -> None:
    if saved != vectorizer.table.fingerprint:
        raise TextsimError(
            f"'{user}' was trained on another table than the one in '{vectorizer.name}'. "
            f"Restore that table, or run `textsim train {command} FILE --model PIPELINE -o DIR`."
        )


def run_earlier_components(nlp: Language, name: str, texts: Iterable[str | Doc]) -> list[Doc]:
    return list(nlp.pipe(texts, disable=nlp.component_names[nlp.component_names.index(name) :]))


def refuse_second_writer(nlp: Language, name: str, annotation: str) -> None:
    """Each of our components says in `writes` where its result goes."""
    for other_name, other in nlp.components:
        if getattr(other, "writes", None) == annotation:
            raise TextsimError(
                f"'{other_name}' and '{name}' both write {annotation}. Give one its own `key`."
            )
