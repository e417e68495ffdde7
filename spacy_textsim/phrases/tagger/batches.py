"""Docs for the tagger's bulk call, and batches of them."""

from collections.abc import Iterator, Sequence
from typing import cast

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import create_vocab

from ...core.errors import TextsimError
from ...core.links import run_earlier_components
from ...core.texts import Text, get_string

# So few that a batch's states stay in the processor's cache.
BATCH_TOKENS = 1000
MAX_STRINGS = 300_000


def cut_by_tokens(docs: Sequence[Doc]) -> Iterator[slice]:
    """Consecutive batches. No Doc is cut."""
    start = size = 0
    for stop, doc in enumerate(docs, 1):
        size += len(doc)
        if size >= BATCH_TOKENS or stop == len(docs):
            yield slice(start, stop)
            start, size = stop, 0


class DocMaker:
    """Makes Docs as the pipeline would, up to the component named."""

    def __init__(self, nlp: Language, name: str) -> None:
        self.nlp, self.name = nlp, name
        self._tokenizer: Tokenizer | None = None

    def __call__(self, texts: Sequence[Text], needs_pipeline: bool) -> list[Doc]:
        docs = [text for text in texts if isinstance(text, Doc)]
        if len(docs) == len(texts):
            return self.annotate([doc.copy() for doc in docs]) if needs_pipeline else docs
        strings = [get_string(text) for text in texts]
        if max(map(len, strings)) > self.nlp.max_length:
            raise TextsimError(f"A text has over {self.nlp.max_length:,} characters. Split it.")
        if needs_pipeline:
            return self.annotate(list(map(self.nlp.make_doc, strings)))
        is_stock = type(self.nlp.tokenizer) is Tokenizer
        return list(map(self._get_own_tokenizer() if is_stock else self.nlp.make_doc, strings))

    def annotate(self, docs: Sequence[Doc]) -> list[Doc]:
        return run_earlier_components(self.nlp, self.name, docs)

    def _get_own_tokenizer(self) -> Tokenizer:
        """A copy whose vocabulary can be thrown away, so that new words do not pile up."""
        tokenizer = self._tokenizer
        if tokenizer is None or len(tokenizer.vocab.strings) > MAX_STRINGS:
            rules = cast(Tokenizer, self.nlp.tokenizer).to_bytes(exclude=["vocab"])
            tokenizer = Tokenizer(create_vocab(self.nlp.lang, self.nlp.Defaults)).from_bytes(rules)
        self._tokenizer = tokenizer
        return tokenizer
