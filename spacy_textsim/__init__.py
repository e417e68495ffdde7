"""spaCy components for short texts: which say the same thing, and how to find them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import TextsimError

if TYPE_CHECKING:
    from .components.comparing import compare, explain
    from .components.estimator import SifTransformer
    from .features.pairs import join_pair
    from .search.duplicates import find_duplicates
    from .search.index import Index

__all__ = [
    "Index",
    "SifTransformer",
    "TextsimError",
    "compare",
    "explain",
    "find_duplicates",
    "join_pair",
]

# spaCy imports this package for every `Language`, so the rest is imported on first use.
_MODULES = {
    "compare": ".components.comparing",
    "explain": ".components.comparing",
    "join_pair": ".features.pairs",
    "find_duplicates": ".search.duplicates",
    "SifTransformer": ".components.estimator",
    "Index": ".search.index",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'spacy_textsim' has no attribute '{name}'")
    return getattr(import_module(_MODULES[name], __name__), name)
