"""The package's one error type, and the errors for missing dependencies."""

import importlib
from importlib.util import find_spec
from types import ModuleType


class TextsimError(ValueError):
    """A `ValueError` that the user can mend. The command line prints it without a traceback."""


def require_module(module: str, job: str, last_python: str) -> None:
    """For a dependency that has no wheel past `last_python`, and so is not installed there."""
    if find_spec(module) is None:
        raise TextsimError(
            f"{job} needs {module}, which comes with spacy-textsim only up to Python "
            f"{last_python}. Use that Python, or install {module} yourself."
        )


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra supplies it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise TextsimError(
            f"This needs {module}. Install the '{extra}' extra: "
            f'run pip install ".[{extra}]" in a checkout of spacy-textsim.'
        ) from error
