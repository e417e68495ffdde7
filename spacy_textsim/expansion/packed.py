"""How a Doc holds its expansions: a string and some bytes for each unit.

spaCy copies a Doc's data at each training step, and a hundred tuples would cost more than the step.
"""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from spacy.tokens import Doc

from ..core.annotations import get_user_data_key

Expansion = Sequence[tuple[str, float]]
# The words, a line each, and their weights as little-endian float32.
Packed = tuple[str, bytes]

DEFAULT_KEY = "expansions"
SEPARATOR = "\n"
WEIGHT = np.dtype("<f4")


def pack_expansion(expansion: Expansion) -> Packed:
    words = SEPARATOR.join(word.replace(SEPARATOR, " ") for word, _ in expansion)
    return words, np.array([weight for _, weight in expansion], WEIGHT).tobytes()


def unpack_expansion(packed: Packed) -> list[tuple[str, float]]:
    words, weights = packed
    # An empty string splits into one word, which has no weight.
    return list(zip(words.split(SEPARATOR), np.frombuffer(weights, WEIGHT).tolist(), strict=False))


def cut_expansions(units: Iterable[Packed], k: int | None) -> list[Packed]:
    """Each unit's first k words."""
    if k is None:
        return list(units)
    size = k * WEIGHT.itemsize
    return [
        (words, weights)
        if len(weights) <= size
        else (SEPARATOR.join(words.split(SEPARATOR, k)[:k]), weights[:size])
        for words, weights in units
    ]


def get_spans_key(key: str) -> str:
    return "semantic_units" if key == DEFAULT_KEY else f"{key}_units"


def register_expansions(key: str) -> None:
    Doc.set_extension(key, getter=partial(_read, key), setter=partial(_write, key), force=True)


def _read(key: str, doc: Doc) -> list[list[tuple[str, float]]] | None:
    units = doc.user_data.get(get_user_data_key(key))
    return None if units is None else list(map(unpack_expansion, units))


def _write(key: str, doc: Doc, expansions: Sequence[Expansion]) -> None:
    doc.user_data[get_user_data_key(key)] = tuple(map(pack_expansion, expansions))
