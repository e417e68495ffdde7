from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

from spacy.tokens import Doc

from ..core.annotations import get_user_data_key
from ..core.errors import TextsimError
from ..core.links import require_link
from ..core.pipes import BatchPipe
from ..core.storage import pack, unpack
from ..core.texts import Text, get_strings
from ..vectors.foreign import Foreign
from ..vectors.job_encoder import NONE, EncoderChoice, JobEncoder
from ..vectors.saved_encoder import get_linked_encoder, match_encoder
from ..vectors.sentence_encoder import SentenceEncoder
from ..vectors.sif_vectorizer import SifVectorizer
from .extensions import list_fields, register_extensions
from .model import TopicModel
from .second import SecondTopics
from .view import View, strip_details

CURE = "find the topics again without this model"


class TopicAssigner(BatchPipe):
    """Gives each text one of the topics that `textsim topics --save` kept, or "other"."""

    file_name = "topics.safetensors"
    train_command = "topics"

    def __init__(
        self, name: str, *, lang: str, vectorizer_name: str, encoder_name: str | None, key: str
    ) -> None:
        self.name = name
        self.lang = lang
        self.vectorizer_name = vectorizer_name
        self.vectorizer: SifVectorizer | None = None
        self.encoder_name = encoder_name
        self.encoder: SentenceEncoder | None = None
        self.key = key
        self.writes = f"doc._.{key}_label"
        self.saved: TopicModel | None = None
        self.fingerprints: dict[str, Any] = {}
        self._seconds: SecondTopics | None = None
        register_extensions(key)

    def keep(self, model: TopicModel, view: View) -> None:
        encoder = view.encoder and view.encoder.fingerprint
        self.fingerprints = {"table": view.table.fingerprint, "encoder": encoder}
        topics = [topic._replace(is_new=False) for topic in model.topics]
        self.saved, self._seconds = replace(model, topics=topics), None

    def get_view(self, encoder: EncoderChoice = None) -> View:
        """The table and the encoder that the topics were found with. No other will do."""
        table = require_link(self, "vectorizer", self.name).table
        if table.fingerprint != self.fingerprints["table"]:
            raise TextsimError(
                f"'{self.name}' was made with another table. Restore that table, or {CURE}."
            )
        own = get_linked_encoder(self, self.fingerprints["encoder"], CURE)
        match_encoder(own, encoder, f"'{self.name}'", CURE)
        if own and encoder == NONE:
            raise TextsimError(f"'{self.name}' needs its encoder. Leave out --encoder, or {CURE}.")
        return View(table, JobEncoder(own) if own else None)

    def assign(self, texts: Iterable[Text]) -> dict[str, list[Any]]:
        """Give texts the saved topics, without making Docs and without finding new topics.

        texts: Strings, Docs or Spans.
        RETURNS: For each of the component's extensions, such as `topic_label`, a list of values.
        RAISES: It holds no topics, or its table or encoder has been replaced.
        """
        if not (model := self.saved):
            raise TextsimError(
                f"'{self.name}' holds no topics. Load a folder from `textsim topics FILE --save "
                "DIR`, or call textsim.find_topics(nlp, texts).to_pipeline()."
            )
        view, said = self.get_view(), model.cleaner.clean(get_strings(texts))
        vectors = view.encode(list(map(strip_details, said)))
        vectors[Foreign(said, self.lang, view.table, view.encoder).languages != ""] = 0
        topics, fits = model.assign(vectors)
        self._seconds = self._seconds or SecondTopics(view, model)
        seconds = self._seconds.find(view, said, topics)
        values = model.list_values(model.heirs[topics], fits, seconds)
        return dict(zip(list_fields(self.key), values, strict=True))

    def annotate(self, docs: Sequence[Doc]) -> None:
        for name, values in self.assign(docs).items():
            for doc, value in zip(docs, values, strict=True):
                doc.user_data[get_user_data_key(name)] = value

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        settings, arrays = self.saved.get_state() if self.saved else ({}, {})
        return pack("topic_assigner", settings | {"fingerprints": self.fingerprints}, arrays)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        settings, arrays = unpack("topic_assigner", data)
        self.fingerprints, self._seconds = settings["fingerprints"], None
        self.saved = TopicModel.from_state(settings, arrays) if arrays else None
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        register_extensions(self.key)
