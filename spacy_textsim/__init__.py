"""spaCy components for short texts: which say the same, what each is about, where each belongs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.errors import TextsimError as TextsimError

if TYPE_CHECKING:
    from .classes.audit.finder import audit as audit
    from .classes.estimator import SifTransformer as SifTransformer
    from .classes.labelling.classification import classify as classify
    from .classes.labelling.next_rows import choose_next as choose_next
    from .classes.sean.attention import draw_attention as draw_attention
    from .classes.sean.attention import read_attention as read_attention
    from .classes.training import train_classifier as train_classifier
    from .duplicates.finder import find_duplicates as find_duplicates
    from .expansion.semantic_unit_expander import expand_query as expand_query
    from .pairs.comparison import compare as compare
    from .pairs.comparison import explain as explain
    from .pairs.docs import join_pair as join_pair
    from .phrases.extractor import find_keyphrases as find_keyphrases
    from .search.index import Index as Index
    from .text.cleaning.cleaner import clean as clean
    from .topics.finder import find_topics as find_topics

# spaCy imports this package for every `Language`, so the rest is imported on first use.
_MODULES = {
    "clean": ".text.cleaning.cleaner",
    "compare": ".pairs.comparison",
    "explain": ".pairs.comparison",
    "join_pair": ".pairs.docs",
    "find_duplicates": ".duplicates.finder",
    "find_topics": ".topics.finder",
    "train_classifier": ".classes.training",
    "find_keyphrases": ".phrases.extractor",
    "Index": ".search.index",
    "classify": ".classes.labelling.classification",
    "choose_next": ".classes.labelling.next_rows",
    "audit": ".classes.audit.finder",
    "SifTransformer": ".classes.estimator",
    "expand_query": ".expansion.semantic_unit_expander",
    "read_attention": ".classes.sean.attention",
    "draw_attention": ".classes.sean.attention",
}
__all__ = ["TextsimError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'spacy_textsim' has no attribute '{name}'")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
