"""Tags, lemmas and entities of Russian text, from natasha and pymorphy3."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ..errors import import_extra

# Texts recur across pairs and training passes. Only short ones are kept, to bound the memory.
_CACHED_TEXTS = 1 << 15
_MAX_CACHED_LENGTH = 300


class Analysis(NamedTuple):
    tags: list[str]
    lemmas: list[str]
    entities: list[tuple[int, int, str]]  # start and end in characters, and the label


class Tools(NamedTuple):
    tag: Callable[[tuple[str, ...]], Any]
    parse: Callable[[str], Any]
    find_names: Callable[[str], Any]
    grammars: dict[str, Callable[[str], Any]]


@cache
def load_tools() -> Tools:
    natasha = import_extra("natasha", "ru")
    # natasha's own analyser is pymorphy2, which no longer loads with current setuptools.
    analyser = import_extra("pymorphy3", "ru").MorphAnalyzer()
    vectors = natasha.NewsEmbedding()
    return Tools(
        natasha.NewsMorphTagger(vectors),
        lru_cache(_CACHED_TEXTS)(analyser.parse),
        natasha.NewsNERTagger(vectors),
        {"MONEY": natasha.MoneyExtractor(analyser), "DATE": natasha.DatesExtractor(analyser)},
    )


def analyse(text: str, words: tuple[str, ...]) -> Analysis:
    """`words` are the text's tokens. Each gets a tag and a lemma."""
    return (_analyse if len(text) <= _MAX_CACHED_LENGTH else _analyse.__wrapped__)(text, words)


@lru_cache(_CACHED_TEXTS)
def _analyse(text: str, words: tuple[str, ...]) -> Analysis:
    if not text.strip():
        return Analysis(["SPACE"] * len(words), list(words), [])
    tools = load_tools()
    entities = [(span.start, span.stop, span.type) for span in tools.find_names(text).spans]
    # The grammars are slow, and match nothing without a digit.
    if any(map(str.isdigit, text)):
        for label, find in tools.grammars.items():
            entities += [(match.start, match.stop, label) for match in find(text)]
    tags = [token.pos for token in tools.tag(words).tokens]
    return Analysis(tags, [tools.parse(word)[0].normal_form for word in words], entities)
