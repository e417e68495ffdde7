"""`.vector` and `.similarity` of Doc, Span and Token, served by a vectorizer."""

import multiprocessing
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..core.annotations import get_user_data_key
from ..core.errors import TextsimError
from ..core.links import Provider, get_link
from ..core.pipes import BatchPipe
from ..core.storage import unpack
from ..core.texts import Text, get_string, get_strings, is_dummy_corpus, list_texts
from ..tables.recipe import Recipe
from ..tables.saved import table_from_state
from ..tables.table import Table
from .extensions import compute_similarity, register_vector_extensions


class WordFilter(Protocol):
    """What a vectorizer asks of the variance_word_filter that it names."""

    def encode(self, table: Table, texts: Sequence[str]) -> np.ndarray: ...


class SifVectorizer(Provider, BatchPipe):
    """Gives each text the weighted sum of its rows in one table, which other components share."""

    role = "vectorizer"
    file_name = "table.safetensors"
    # Docs that wait for a larger batch leave the cache and burden the garbage collector.
    max_batch_size = 64
    # Pipelines that were stored in format 1 do not, so that they answer as they did.
    borrows_encoder = True

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        lang: str,
        recipe: Recipe,
        key: str,
        override_vectors: bool,
        word_filter_name: str | None,
    ) -> None:
        self.vocab = vocab
        self.name = name
        self.lang = lang
        self.recipe = recipe
        self.key = key
        self.writes = f"doc._.{key}_vector"
        self.user_data_key = get_user_data_key(f"{key}_vector")
        self.override_vectors = override_vectors
        self.word_filter_name = word_filter_name
        self.word_filter: WordFilter | None = None
        self._table: Table | None = None
        register_vector_extensions(key)

    @property
    def table(self) -> Table:
        """Built on first use, because a saved pipeline brings its own and needs no source."""
        if self._table is None:
            self._table = self.recipe.build(self.vocab, self.lang, None)
        return self._table

    @table.setter
    def table(self, table: Table) -> None:
        self._table = table

    @property
    def lacks_table(self) -> bool:
        return self._table is None and self.recipe.table == "embedded" and self.lang != "en"

    def fit(self, texts: Iterable[Text]) -> Self:
        """Build the table again, with these texts as the corpus that the settings speak of.

        texts: Strings, Docs or Spans.
        RETURNS: The component itself.
        RAISES: The table or the frequencies that the settings name cannot be read.
        """
        self._table = self.recipe.build(self.vocab, self.lang, get_strings(texts))
        return self

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        texts: Iterable[str] | None = None,
    ) -> None:
        if texts is not None:
            self.fit(texts)
        elif self._table is None:
            examples = get_examples() if self.recipe.needs_corpus else ()
            corpus = [example.predicted.text for example in examples]
            has_corpus = corpus and not is_dummy_corpus(corpus)
            self._table = self.recipe.build(self.vocab, self.lang, corpus if has_corpus else None)

    def encode(self, texts: Text | Iterable[Text]) -> np.ndarray:
        """Turn texts into vectors, without making Docs.

        texts: One string, Doc or Span, or several.
        RETURNS: A float32 array with a row for each text, of length 1, or all zeros if no word is
            known. One text alone gives one vector.
        RAISES: An item is not a text.
        """
        if type(texts) is str:
            return self._encode([texts])[0]
        if isinstance(texts, Text):
            return self.encode(get_string(texts))
        listed: list[Any] = list_texts(texts)
        try:  # Checking each one's type first would take a tenth of the time.
            return self._encode(listed)
        except TypeError:
            return self._encode(get_strings(listed))

    def similarity(self, text1: Text, text2: Text) -> float:
        """Measure how close two texts are in meaning.

        text1, text2: Strings, Docs or Spans.
        RETURNS: The cosine of their vectors; 1 for equal texts that are not blank.
        """
        strings = get_strings([text1, text2])
        return compute_similarity(strings[0], strings[1], *self._encode(strings))

    def annotate(self, docs: Sequence[Doc]) -> None:
        vectors = self._encode([doc.text for doc in docs])
        for doc, vector in zip(docs, vectors, strict=True):
            # A view would keep the whole batch alive for as long as one Doc is kept.
            doc.user_data[self.user_data_key] = vector.copy()
            if self.override_vectors:
                _install_hooks(doc, self)

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        if self.word_filter_name is None:
            return self.table.encode(texts)
        if (word_filter := get_link(self, "word_filter")) is None:
            raise TextsimError(
                f"'{self.name}' names the variance_word_filter '{self.word_filter_name}', and the "
                "pipeline has none of that name. Add it after the vectorizer, and fit it."
            )
        return word_filter.encode(self.table, texts)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.table.to_bytes(borrows_encoder=self.borrows_encoder)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        settings, arrays = unpack("table", data)
        self._table = table_from_state(settings, arrays)
        self.borrows_encoder = settings.get("borrows_encoder", False)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.recipe.needs_corpus:
            self._table = self.table  # The copy must not depend on the source files.
        return super().__reduce__()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        register_vector_extensions(self.key)

    def find_listeners(self, component: Any) -> None:
        super().find_listeners(component)
        # A filter reads a vectorizer's table, so it is the one provider that may come later.
        if getattr(component, "role", None) == "word_filter":
            component.find_listeners(self)
        if isinstance(component, SifVectorizer):
            self.refuse_clash(component)

    def refuse_clash(self, other: "SifVectorizer") -> None:
        names = f"'{self.name}' and '{other.name}'"
        if other.key == self.key:
            raise TextsimError(
                f"{names} both write doc._.{self.key}_vector. Give one its own `key`."
            )
        if other.override_vectors and self.override_vectors:
            raise TextsimError(f"{names} both set `override_vectors`. Only one can.")


def _install_hooks(doc: Doc, vectorizer: SifVectorizer) -> None:
    worker_task = getattr(multiprocessing.current_process(), "_target", None)
    if getattr(worker_task, "__module__", None) == "spacy.language":
        raise TextsimError(
            "`override_vectors` conflicts with `n_process`: spaCy drops hooks between processes. "
            f"Use one process, or read doc._.{vectorizer.key}_vector instead."
        )

    def get_norm(text: Text) -> float:
        return float(np.linalg.norm(vectorizer.encode(text)))

    for hooks in (doc.user_hooks, doc.user_span_hooks, doc.user_token_hooks):
        hooks["vector"] = vectorizer.encode
        hooks["similarity"] = vectorizer.similarity
        hooks["vector_norm"] = get_norm
        hooks["has_vector"] = lambda text: get_norm(text) > 0
