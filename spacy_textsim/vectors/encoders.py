"""Choosing, saving and opening the three kinds of encoder."""

from functools import cache
from importlib.resources import files

from ..core.errors import TextsimError
from ..core.storage import pack, unpack
from ..tables.saved import load_embedded_table
from .object_encoder import ObjectEncoder
from .pretrained.encoder import PretrainedEncoder
from .pretrained.loading import load_pretrained
from .table_encoder import TableEncoder

Encoder = TableEncoder | PretrainedEncoder | ObjectEncoder

EMBEDDED = "embedded"
KINDS: dict[str, type[Encoder]] = {
    "table": TableEncoder,
    "pretrained": PretrainedEncoder,
    "object": ObjectEncoder,
}


def load_encoder(name: str, lang: str, prompt: str | None = None) -> Encoder:
    if name != EMBEDDED:
        return load_pretrained(name, prompt)
    if prompt is not None:
        raise TextsimError("The embedded encoder takes no `prompt`.")
    return load_embedded_encoder(lang)


@cache
def load_embedded_encoder(lang: str) -> TableEncoder:
    if lang != "en":
        raise TextsimError(
            f"There is no embedded encoder for the language '{lang}'. Name a sentence-transformers "
            "model that knows it, or make an encoder with `textsim distill --with-encoder`."
        )
    state = unpack("encoder", (files("spacy_textsim") / "data/encoder.safetensors").read_bytes())
    return TableEncoder.from_state(*state, load_embedded_table(lang))


def encoder_to_bytes(encoder: Encoder) -> bytes:
    settings, arrays = encoder.get_state()
    (kind,) = (kind for kind, known in KINDS.items() if isinstance(encoder, known))
    return pack("encoder", settings | {"kind": kind}, arrays)


def encoder_from_bytes(data: bytes) -> Encoder:
    settings, arrays = unpack("encoder", data)
    return KINDS[settings.pop("kind")].from_state(settings, arrays)
