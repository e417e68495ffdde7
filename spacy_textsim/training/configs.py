from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from catalogue import RegistryError
from spacy.util import load_config
from thinc.api import Config, ConfigValidationError

from ..errors import TextsimError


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
