from collections.abc import Iterator
from contextlib import contextmanager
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
