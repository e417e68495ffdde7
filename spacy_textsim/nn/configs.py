from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from catalogue import RegistryError
from spacy.util import load_config
from thinc.api import Config, ConfigValidationError

from ..core.errors import TextsimError

_NAME_LISTS = ("pipeline", "frozen_components", "annotating_components", "annotate")
_LINKS = ("word_filter", "expander", "encoder")


@contextmanager
def naming_config_errors(name: object) -> Iterator[None]:
    try:
        yield
    except (OSError, ImportError, ConfigValidationError, RegistryError) as error:
        raise TextsimError(f"{name}: {' '.join(str(error).split())[:400]}") from error


def read_config(path: Path, interpolate: bool = False) -> Config:
    with naming_config_errors(path):
        return load_config(path, interpolate=interpolate)


def choose_config(path: Path | None, default: str, lang: str | None) -> Config:
    """The user's config, else the package's of that name, for the language if one is given."""
    config = read_config(path or Path(str(files("spacy_textsim") / "data" / default)))
    if lang:
        config.setdefault("nlp", {})["lang"] = lang
    return config


def find_component(config: Config, *factories: str) -> str:
    """The name of the config's first component that one of the factories makes."""
    for name, settings in config.get("components", {}).items():
        if settings.get("factory") in factories:
            return name
    wanted = " or ".join(map(repr, factories))
    raise TextsimError(f"The config has no component whose factory is {wanted}.")


def rename_component(section: dict[str, Any], old: str, new: str) -> None:
    """Change its name in a config, and wherever the config refers to it."""
    for key, value in section.items():
        if isinstance(value, dict):
            rename_component(value, old, new)
            if key == "components":
                section[key] = {new if name == old else name: own for name, own in value.items()}
        elif key in _NAME_LISTS and isinstance(value, list):
            section[key] = [new if name == old else name for name in value]
        elif key in _LINKS and value == old:
            section[key] = new
        elif isinstance(value, str):
            section[key] = value.replace(f"${{components.{old}.", f"${{components.{new}.")
