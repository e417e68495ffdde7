"""Docs for the tagger's bulk call, and batches of them."""

from collections.abc import Iterator, Sequence
from typing import cast

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab, create_vocab

from ...core.errors import TextsimError
from ...core.links import run_earlier_components
from ...core.texts import Text
from ..passages import Passage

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

    def __call__(
        self, given: Sequence[Text], passages: Sequence[Passage], needs_pipeline: bool
    ) -> list[Doc]:
        """A Doc for each passage. One that was given serves if nothing was set aside from it."""
        docs = {
            row: text
            for row, text in enumerate(given)
            if isinstance(text, Doc) and passages[row].traced is None
        }
        strings = [one.text for row, one in enumerate(passages) if row not in docs]
        vocab = next((text.vocab for text in given if isinstance(text, Doc)), None)
        made = iter(self._make(strings, needs_pipeline, vocab) if strings else ())
        return [docs[row] if row in docs else next(made) for row in range(len(given))]

    def tokenize(self, text: str, vocab: Vocab) -> Doc:
        """The Docs of a batch must share their vocabulary."""
        doc = self.nlp.make_doc(text)
        return doc if doc.vocab is vocab else Doc(vocab).from_bytes(doc.to_bytes())

    def _make(self, strings: list[str], needs_pipeline: bool, vocab: Vocab | None) -> list[Doc]:
        if max(map(len, strings)) > self.nlp.max_length:
            raise TextsimError(f"A text has over {self.nlp.max_length:,} characters. Split it.")
        if needs_pipeline:
            return run_earlier_components(self.nlp, self.name, strings)
        if vocab is not None:
            return [self.tokenize(text, vocab) for text in strings]
        is_stock = type(self.nlp.tokenizer) is Tokenizer
        return list(map(self._get_own_tokenizer() if is_stock else self.nlp.make_doc, strings))

    def _get_own_tokenizer(self) -> Tokenizer:
        """A copy whose vocabulary can be thrown away, so that new words do not pile up."""
        tokenizer = self._tokenizer
        if tokenizer is None or len(tokenizer.vocab.strings) > MAX_STRINGS:
            rules = cast(Tokenizer, self.nlp.tokenizer).to_bytes(exclude=["vocab"])
            tokenizer = Tokenizer(create_vocab(self.nlp.lang, self.nlp.Defaults)).from_bytes(rules)
        self._tokenizer = tokenizer
        return tokenizer
