import importlib
from types import ModuleType


class TextsimError(ValueError):
    """Something that the user can mend. The command line prints it without a traceback."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra supplies it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise TextsimError(
            f"This needs {module}. Install the '{extra}' extra: "
            f'run pip install ".[{extra}]" in a checkout of spacy-textsim.'
        ) from error
