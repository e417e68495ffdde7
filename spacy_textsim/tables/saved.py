from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from ..core.errors import TextsimError
from ..core.storage import unpack
from .floret import FloretTable
from .splitter import Splitter
from .table import Table


def table_from_bytes(data: bytes) -> Table:
    return table_from_state(*unpack("table", data))


def table_from_state(settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Table:
    splitter = Splitter(settings["tokenizer"])
    if "floret" in settings:
        return FloretTable(splitter, arrays["rows"], arrays["weights"], settings["floret"])
    return Table(splitter, arrays["rows"], arrays["weights"])


@cache
def load_embedded_table(lang: str) -> Table:
    if lang != "en":
        raise TextsimError(
            f"There is no embedded table for the language '{lang}'. Make one with `textsim distill "
            f"TEXT_FILE --teacher NAME --lang {lang} -o DIR` and name it with --model, or set the "
            "vectorizer's `table` to 'vocab', a word vector file or a model2vec folder."
        )
    return table_from_bytes((files("spacy_textsim") / "data" / "table.safetensors").read_bytes())
