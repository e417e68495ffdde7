"""What a semantic_unit_expander adds to the classifier's reading of a text."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..core.links import require_link, run_earlier_components
from ..core.texts import Text, get_string, get_strings
from ..expansion.vectors import encode_expansions
from ..tables.table import Table
from .heads.base import Expand


class ReadsExpansions:
    name: str
    cfg: dict[str, Any]
    table: Any
    nlp: Language | None  # It parses the strings of bulk calls.
    expander_name: str | None
    expander: Any = None

    def find_additions(self, texts: Iterable[Text]) -> np.ndarray | None:
        """What the expansions add to each text's vector, if validation found that they help."""
        if not self.cfg["expansion_share"]:
            return None
        size = int(self.cfg["expansion_size"])
        vectors = encode_expansions(self.table, self._expand(list(texts)), size)
        return self.cfg["expansion_share"] * vectors

    def _prepare_expansions(self, table: Table, texts: Sequence[Text]) -> Expand:
        """For training, which reads the same texts many times."""
        known = {get_string(text): text for text in texts}
        expansions = self._expand(list(known.values()))
        rows = {text: row for row, text in enumerate(known)}
        encode = cache(lambda size: encode_expansions(table, expansions, size))
        return lambda some, size: encode(size)[[rows[text] for text in some]]

    def _expand(self, texts: Sequence[Text]) -> list[Any]:
        """Docs bring their expansions. The components before this one find the others'."""
        expander = require_link(self, "expander", self.name)
        found = [expander.get_expansions(text) if isinstance(text, Doc) else None for text in texts]
        missing = [position for position, listed in enumerate(found) if listed is None]
        if missing and self.nlp is not None:
            strings = get_strings([texts[at] for at in missing])
            docs = run_earlier_components(self.nlp, self.name, strings)
            for position, doc in zip(missing, docs, strict=True):
                found[position] = expander.get_expansions(doc)
        return found
