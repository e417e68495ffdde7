from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ..core.annotations import get_user_data_key
from ..core.errors import TextsimError
from ..core.links import ANY, Provider, require_link
from ..core.pipes import BatchPipe
from ..core.storage import pack, unpack
from ..core.texts import Text, get_string
from ..tables.table import Table
from .packed import Packed, get_spans_key, register_expansions, unpack_expansion
from .thesaurus import Settings, Thesaurus
from .units import find_units, is_annotated


class SemanticUnitExpander(Provider, BatchPipe):
    """Finds a text's noun and verb phrases, and gives each its nearest words in the table."""

    role = "expander"
    file_name = "expander.safetensors"

    def __init__(
        self,
        name: str,
        *,
        settings: Settings,
        min_unit_weight: float,
        vectorizer: str,
        word_filter: str | None,
        key: str,
    ) -> None:
        self.name = name
        self.settings = settings
        self.min_unit_weight = min_unit_weight
        self.vectorizer_name, self.word_filter_name = vectorizer, word_filter
        self.vectorizer: Any = None
        self.word_filter: Any = None
        self.key = key
        self.writes = f"doc._.{key}"
        self._thesaurus: Thesaurus | None = None
        register_expansions(key)

    @property
    def table(self) -> Table:
        return require_link(self, "vectorizer", self.name).table

    @property
    def thesaurus(self) -> Thesaurus:
        """Built on first use, and again if the vectorizer gets another table."""
        thesaurus, table = self._thesaurus, self.table
        if thesaurus is None or thesaurus.table is not table:
            thesaurus = self._thesaurus = Thesaurus(table, self.settings)
        return thesaurus

    def expand(self, phrase: str) -> list[tuple[str, float]]:
        """Find the nearest words to one phrase. This needs no parse.

        phrase: A string.
        RETURNS: A list of words with their cosines, nearest first.
        """
        return unpack_expansion(self.thesaurus.look_up([phrase])[0].expansion)

    def get_expansions(self, doc: Doc) -> list[list[tuple[str, float]]] | None:
        """None for a Doc that has not been through this component."""
        return doc._.get(self.key)

    def get_units(self, doc: Doc) -> SpanGroup:
        self.get_packed(doc)
        return doc.spans[get_spans_key(self.key)]

    def get_packed(self, doc: Doc) -> Sequence[Packed]:
        units = doc.user_data.get(get_user_data_key(self.key))
        if units is None:
            raise TextsimError(
                f"A Doc has no expansions. Run it through the parser and '{self.name}' first."
            )
        return units

    def annotate(self, docs: Sequence[Doc]) -> None:
        thesaurus = self.thesaurus
        if not all(map(is_annotated, docs)):
            raise TextsimError(
                f"'{self.name}' needs a parser or a tagger before it, and this text has neither "
                "dependencies nor tags. Start from a pipeline that has one, such as en_core_web_sm."
            )
        units = find_units(docs).tolist()
        spans = [Span(docs[owner], start, stop) for owner, start, stop in units]
        texts = [span.text for span in spans]
        entries = thesaurus.look_up(texts)
        weights = [entry.weight for entry in entries]
        filtered = self._weigh_by_filter(texts)
        chosen = {
            owner: self._choose(list(places), weights, filtered)
            for owner, places in groupby(range(len(units)), lambda place: units[place][0])
        }
        spans_key, data_key = get_spans_key(self.key), get_user_data_key(self.key)
        for owner, doc in enumerate(docs):
            places = chosen.get(owner, ())
            doc.spans[spans_key] = SpanGroup(doc, name=spans_key, spans=[spans[i] for i in places])
            doc.user_data[data_key] = tuple([entries[i].expansion for i in places])

    def _choose(self, places: list[int], sif: list[float], filtered: list[float]) -> list[int]:
        """One text's units that weigh enough beside its heaviest."""
        places = [place for place in places if sif[place]]
        weights = filtered if filtered and any(filtered[place] for place in places) else sif
        least = self.min_unit_weight * max([weights[place] for place in places], default=0)
        return [place for place in places if weights[place] and weights[place] >= least]

    def _weigh_by_filter(self, texts: list[str]) -> list[float]:
        """The filter's weight for the heaviest word of each unit; nothing without a filter."""
        if self.word_filter_name not in (None, ANY):
            require_link(self, "word_filter", self.name)
        if self.word_filter is None or not texts:
            return []
        words = self.table.look_up(texts).words
        weights = np.asarray(self.word_filter.weigh(words)).tolist()
        return [max(weights[first:stop], default=0) for first, stop in words.ranges.tolist()]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Nothing is learned: the config and the vectorizer's table decide every result."""
        return pack("expander", {"raw_wordfreq": self.settings.raw_wordfreq}, {})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        saved, _ = unpack("expander", data)
        self.settings = self.settings._replace(raw_wordfreq=saved.get("raw_wordfreq", True))
        self._thesaurus = None
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        *maker, state = super().__reduce__()
        return *maker, {**state, "_thesaurus": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        register_expansions(self.key)


def expand_query(
    nlp: Language, text: Text, *, k: int | None = 5, expansion_weight: float = 0.5
) -> dict[str, float]:
    """Turn a text into weighted terms for a keyword search engine.

    The text's own words weigh 1. Stop words outside its units are left out.

    nlp: A pipeline with a `semantic_unit_expander`.
    text: A string, Doc or Span.
    k: The most near words that a unit adds, or None for all.
    expansion_weight: A near word weighs this times its cosine. Above 0, and at most 1.
    RETURNS: A dict from each term, in lower case, to its weight, heaviest first.
    RAISES: The pipeline has no expander, or a setting is out of range.
    """
    if (k is not None and k < 0) or not 0 < expansion_weight <= 1:
        raise TextsimError("`k` cannot be negative, and `expansion_weight` must be in (0, 1].")
    pipes = (pipe for _, pipe in nlp.pipeline if isinstance(pipe, SemanticUnitExpander))
    expander = next(pipes, None)
    if expander is None:
        raise TextsimError(
            "The pipeline has no expander. Call nlp.add_pipe('semantic_unit_expander')."
        )
    doc = text if isinstance(text, Doc) else nlp(get_string(text))
    if expander.get_expansions(doc) is None:
        doc = nlp(doc.copy())
    in_units = {token.i for unit in expander.get_units(doc) for token in unit}
    terms = {
        token.lower_: 1.0
        for token in doc
        if any(map(str.isalnum, token.text)) and (token.i in in_units or not token.is_stop)
    }
    for expansion in expander.get_expansions(doc) or ():
        for word, cosine in expansion[:k]:
            terms[word] = max(terms.get(word, 0), round(expansion_weight * cosine, 4))
    return {term: terms[term] for term in sorted(terms, key=lambda t: -terms[t]) if terms[term]}
