"""Tags, lemmas and entities of Russian text, from natasha and pymorphy3."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ...core.errors import import_extra
from ..docs import ANNOTATIONS, split_pair, split_pair_doc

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


def annotate_russian(doc: Doc) -> Doc:
    """Set those of the tags, lemmas and entities (LOC, PER, ORG, MONEY, DATE) that a Doc lacks."""
    missing = {name for name in ANNOTATIONS if not doc.has_annotation(name)}
    if not missing:
        return doc
    entities = []
    for part in _split_at_separator(doc):
        tags, lemmas, found = analyse(part.text, tuple(token.text for token in part))
        for token, tag, lemma in zip(part, tags, lemmas, strict=True):
            if "POS" in missing:
                token.pos_ = tag
            if "LEMMA" in missing:
                token.lemma_ = lemma
        for start, end, label in found:
            entities.append(part.char_span(start, end, label, alignment_mode="expand"))
    if "ENT_IOB" in missing:
        doc.set_ents(filter_spans(filter(None, entities)))
    return doc


def _split_at_separator(doc: Doc) -> list[Span]:
    """The texts of a pair are read apart, so that neither is the other's context."""
    if split_pair(doc.text) is None:
        return [doc[:]]
    first, second = split_pair_doc(doc)
    return [first, doc[first.end : second.start], second]
