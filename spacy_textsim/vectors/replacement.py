"""Taking a table or a component out of a pipeline, with whatever was trained on it."""

import logging
from typing import Any, cast

from spacy.language import Language

from ..core.links import walk_parts
from ..tables.table import Table
from .encoders import Encoder
from .pipelines import ensure_vectorizer, find_encoder
from .sentence_encoder import SentenceEncoder
from .sif_vectorizer import SifVectorizer

logger = logging.getLogger(__name__)


def replace_table(nlp: Language, table: Table) -> None:
    """Give the pipeline a new table, and drop the components that were trained on the old one."""
    vectorizer = ensure_vectorizer(nlp)
    for name, component in reversed(nlp.components):
        if (command := _find_command(component, vectorizer)) and vectorizer.table is not table:
            _drop_trained(nlp, name, command, "table")
    vectorizer.table = table


def replace_encoder(nlp: Language, network: Encoder) -> None:
    """Give the pipeline a new encoder, and drop the components that were trained on the old one."""
    settings: dict[str, Any] = {}
    if old := find_encoder(nlp):
        settings = {"name": old.name, "config": {"key": old.key}}
        remove_component(nlp, old.name)
    cast(SentenceEncoder, nlp.add_pipe("sentence_encoder", **settings)).use(network)


def remove_component(nlp: Language, name: str, *, will_return: bool = False) -> None:
    """Also drop what was trained with it, and unlink what only names it."""
    provider = nlp.get_pipe(name)
    role = getattr(provider, "role", "")
    for other_name, other in reversed(nlp.components):
        if command := _find_command(other, provider):
            _drop_trained(nlp, other_name, command, f"'{name}'")
        elif getattr(other, role, None) is provider:
            setattr(other, role, None)
            # A vectorizer alone can be linked to a component that is added after it.
            if not (will_return and isinstance(other, SifVectorizer)):
                setattr(other, f"{role}_name", None)
                nlp.get_pipe_config(other_name)[role] = None
                logger.warning(f"'{other_name}' no longer uses '{name}'.")
    nlp.remove_pipe(name)


def _find_command(component: Any, provider: Any) -> str | None:
    """The `train` command that made the component, if it was trained with the provider."""
    parts, role = list(walk_parts(component)), getattr(provider, "role", "")
    if not any(getattr(part, role, None) is provider for part in parts):
        return None
    return next((part.train_command for part in parts if hasattr(part, "train_command")), None)


def _drop_trained(nlp: Language, name: str, command: str, old: str) -> None:
    remove_component(nlp, name)
    command = "topics --save" if command == "topics" else f"train {command}"
    logger.warning(
        f"Dropped '{name}', which was trained on the old {old}. To have one again, run "
        f"`textsim {command}` with this pipeline as --model."
    )
