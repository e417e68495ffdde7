"""How an index reads a text, and how it finds that way again when it is opened."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..tables.saved import load_embedded_table
from ..tables.table import Table
from ..text.cleaning.cleaner import RAW, Cleaner
from ..vectors.encoders import EMBEDDED, load_embedded_encoder
from ..vectors.foreign import find_foreign
from ..vectors.job_encoder import (
    EncoderChoice,
    JobEncoder,
    choose_encoder,
    make_component,
    use_by_default,
)
from ..vectors.pipelines import find_encoder, find_table
from ..vectors.saved_encoder import match_encoder

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reader:
    cleaner: Cleaner
    encoder: JobEncoder | None
    table: Table | None  # None where a named encoder takes its place

    @classmethod
    def make(cls, nlp: Language, cleaner: Cleaner, encoder: JobEncoder | None) -> Self:
        return cls(cleaner, encoder, None if encoder and encoder.is_named else find_table(nlp))

    def encode(self, cleaned: Sequence[str]) -> np.ndarray:
        source = self.encoder or self.table
        assert source
        return source.encode(cleaned)

    def describe(self) -> dict[str, Any]:
        """Vectors can be used again if this is as it was."""
        return {
            "table": self.table and self.table.fingerprint,
            "encoder": self.encoder and self.encoder.fingerprint,
            "cleaner": self.cleaner.to_settings(),
        }

    def is_embedded(self, lang: str) -> bool:
        """Whether it reads with what the package ships, which an upgrade may replace."""
        if lang != "en" or self.table is None:
            return False
        return self.table.fingerprint == load_embedded_table(lang).fingerprint and (
            not self.encoder or self.encoder.fingerprint == load_embedded_encoder(lang).fingerprint
        )


def reopen_reader(
    nlp: Language,
    choice: EncoderChoice,
    raw: bool,
    settings: dict[str, Any],
    encoder_file: np.ndarray | None,
) -> Reader:
    """By default, the one that the index was saved with, or else its successor in the package."""
    cleaner = RAW if raw else Cleaner.from_settings(settings.get("cleaner"))
    owner, cure, lang = "the index", "index the texts again", str(nlp.lang)
    if encoder_file is not None:
        held = make_component(lang, EMBEDDED).from_bytes(encoder_file.tobytes())
        if choice is None and held.awaits_object and (own := find_encoder(nlp)):
            choice = None if own.awaits_object else JobEncoder(own)
        return Reader.make(nlp, cleaner, match_encoder(held, choice, owner, cure))
    chosen = choose_encoder(nlp, choice)
    if choice is not None and chosen and chosen.is_named:
        match_encoder(None, chosen, owner, cure)
    wanted = settings.get("encoder") if use_by_default(make_component(lang, EMBEDDED)) else None
    reader = Reader.make(nlp, cleaner, chosen if wanted or choice is not None else None)
    now = reader.describe()
    is_same_table = now["table"] == settings["table"]
    if is_same_table and (choice is not None or now["encoder"] == wanted):
        return reader
    if "texts" in settings and not wanted:  # It holds no vectors, and does not say whose table.
        find_foreign(nlp, None, settings["texts"]).check("the index")
    elif not (settings.get("is_embedded") and reader.is_embedded(lang)):
        raise TextsimError(
            f"{owner} was made with another {'encoder' if is_same_table else 'table'}. Open it "
            f"with the pipeline that made it (--model, on the command line), or {cure}."
        )
    logger.warning(
        "The index was made with another model, so its texts are encoded again. To do that only "
        "once, save it or run `textsim index --update`."
    )
    return reader
