"""spaCy components for short texts: which say the same, what each is about, where each belongs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import TextsimError as TextsimError

if TYPE_CHECKING:
    from .components.attention import read_attention as read_attention
    from .components.comparing import compare as compare
    from .components.comparing import explain as explain
    from .components.estimator import SifTransformer as SifTransformer
    from .components.querying import expand_query as expand_query
    from .features.pairs import join_pair as join_pair
    from .reports.attention_page import draw_attention as draw_attention
    from .search.duplicates import find_duplicates as find_duplicates
    from .search.index import Index as Index
    from .search.topics import find_topics as find_topics

# spaCy imports this package for every `Language`, so the rest is imported on first use.
_MODULES = {
    "compare": ".components.comparing",
    "explain": ".components.comparing",
    "join_pair": ".features.pairs",
    "find_duplicates": ".search.duplicates",
    "find_topics": ".search.topics",
    "Index": ".search.index",
    "SifTransformer": ".components.estimator",
    "expand_query": ".components.querying",
    "read_attention": ".components.attention",
    "draw_attention": ".reports.attention_page",
}
__all__ = ["TextsimError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'spacy_textsim' has no attribute '{name}'")
    return getattr(import_module(_MODULES[name], __name__), name)
