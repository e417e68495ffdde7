from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from spacy.tokens import Doc

from ..core.annotations import get_user_data_key
from ..core.links import Provider
from ..core.pipes import BatchPipe
from ..core.progress import track
from ..core.texts import Text, get_string, get_strings
from .encoders import EMBEDDED, Encoder, encoder_from_bytes, encoder_to_bytes, load_encoder
from .extensions import register_vector_extensions
from .object_encoder import Encodes, ObjectEncoder
from .table_encoder import TableEncoder

# A network holds several copies of the vectors that it is making.
TEXTS_PER_STEP = 10_000


class SentenceEncoder(Provider, BatchPipe):
    """Gives each text a vector from a network that reads its words in their context."""

    role = "encoder"
    file_name = "encoder.safetensors"

    def __init__(self, name: str, *, lang: str, model: str, prompt: str | None, key: str) -> None:
        self.name = name
        self.lang = lang
        self.model_name = model
        self.prompt = prompt
        self.key = key
        self.writes = f"doc._.{key}_vector"
        self._network: Encoder | None = None
        register_vector_extensions(key)

    @property
    def network(self) -> Encoder:
        """Loaded on first use, because a saved pipeline brings its own and needs no source."""
        if self._network is None:
            self._network = load_encoder(self.model_name, self.lang, self.prompt)
        return self._network

    @property
    def reads_table(self) -> bool:
        """Whether it is the embedded encoder or a distilled one, which know what a table knows."""
        if self._network is None:
            return self.model_name == EMBEDDED
        return isinstance(self._network, TableEncoder)

    @property
    def awaits_object(self) -> bool:
        return isinstance(self._network, ObjectEncoder) and self._network.source is None

    def use(self, source: Encodes) -> Self:
        """Encode with an object of your own from now on.

        source: An object whose `encode` method turns a list of strings into vectors.
        RETURNS: The component itself.
        RAISES: The pipeline was saved with an object that gave other vectors.
        """
        if isinstance(source, SentenceEncoder):
            source = source.network
        if isinstance(self._network, ObjectEncoder) and self.awaits_object:
            self._network = self._network.restore(source)
        else:
            self._network = source if isinstance(source, Encoder) else ObjectEncoder.wrap(source)
        return self

    def encode(self, texts: Text | Iterable[Text]) -> np.ndarray:
        """Turn texts into vectors, without making Docs.

        texts: One string, Doc or Span, or several.
        RETURNS: A float32 array with a row for each text, of length 1, or all zeros for a blank
            text. One text alone gives one vector.
        RAISES: An item is not a text.
        """
        if isinstance(texts, Text):
            return self.encode([get_string(texts)])[0]
        strings = get_strings(texts)
        filled = [at for at, text in enumerate(strings) if text.strip()]
        if len(filled) == len(strings) <= TEXTS_PER_STEP:
            return self.network.encode(strings)
        # A transformer has a vector for a blank text, which would make it resemble real ones.
        vectors = np.zeros((len(strings), self.network.width), np.float32)
        for start in track(range(0, len(filled), TEXTS_PER_STEP), "Encoding"):
            step = filled[start : start + TEXTS_PER_STEP]
            vectors[step] = self.network.encode([strings[at] for at in step])
        return vectors

    def annotate(self, docs: Sequence[Doc]) -> None:
        key = get_user_data_key(f"{self.key}_vector")
        for doc, vector in zip(docs, self.encode([doc.text for doc in docs]), strict=True):
            # A view would keep the whole batch alive for as long as one Doc is kept.
            doc.user_data[key] = vector.copy()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return encoder_to_bytes(self.network)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._network = encoder_from_bytes(data)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        self._network = self.network  # The copy must not depend on the source files.
        return super().__reduce__()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        register_vector_extensions(self.key)
