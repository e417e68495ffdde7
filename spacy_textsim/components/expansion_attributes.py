"""Where an expander's results lie in a Doc."""

from collections.abc import Sequence
from functools import partial

from spacy.tokens import Doc

from ..features.expanding.packing import Expansion, pack_expansion, unpack_expansion
from .extensions import get_user_data_key

DEFAULT_KEY = "expansions"


def get_spans_key(key: str) -> str:
    return "semantic_units" if key == DEFAULT_KEY else f"{key}_units"


def register_expansions(key: str) -> None:
    Doc.set_extension(key, getter=partial(_read, key), setter=partial(_write, key), force=True)


def _read(key: str, doc: Doc) -> list[list[tuple[str, float]]] | None:
    units = doc.user_data.get(get_user_data_key(key))
    return None if units is None else list(map(unpack_expansion, units))


def _write(key: str, doc: Doc, expansions: Sequence[Expansion]) -> None:
    doc.user_data[get_user_data_key(key)] = tuple(map(pack_expansion, expansions))
