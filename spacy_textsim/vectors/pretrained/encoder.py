import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from tokenizers import Tokenizer

from ...tables.characters import replace_surrogates
from ...tables.weighted import normalize
from .graph import Graph
from .steps import apply_steps


@dataclass(frozen=True, repr=False)
class PretrainedEncoder:
    """All that a sentence-transformers model needs in order to run, held in memory."""

    graph: Graph
    tokenizer_json: str
    weights: dict[str, np.ndarray]
    steps: list[dict[str, Any]]
    max_length: int
    lower_case: bool
    prompt: str
    languages: Sequence[str] = ()

    @cached_property
    def width(self) -> int:
        return self.encode(["a"]).shape[1]

    @cached_property
    def fingerprint(self) -> str:
        settings, arrays = self.get_state()
        del settings["languages"]  # An edited card changes no vector.
        digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
        for name in sorted(arrays):
            digest.update(arrays[name].data)
        return digest.hexdigest()[:16]

    @cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.tokenizer_json)
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.max_length)
        return tokenizer

    @cached_property
    def prompt_length(self) -> int:
        """In tokens, with the special one that opens a text."""
        encoding = self._tokenize("")
        return len(encoding) - encoding.special_tokens_mask[-1] if self.prompt else 0

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Float32 rows of length 1, or 0 for a text that gives no token."""
        token_ids = [self._tokenize(text).ids for text in texts]
        filled = np.array([bool(ids) for ids in token_ids], bool)
        if not filled.any():
            return np.zeros((len(texts), self.width), np.float32)
        finish = partial(apply_steps, self.steps, self.weights, self.prompt_length)
        found = self.graph.run([ids for ids in token_ids if ids], finish)
        vectors = np.zeros((len(texts), found.shape[1]), np.float32)
        vectors[filled] = normalize(found)
        return vectors

    def get_state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        names = ("steps", "tokenizer_json", "max_length", "lower_case", "prompt", "languages")
        settings = {name: getattr(self, name) for name in names}
        files = {name: np.frombuffer(data, np.uint8) for name, data in self.graph.files.items()}
        return settings | {"files": sorted(files)}, files | self.weights

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        graph = Graph({name: arrays.pop(name).tobytes() for name in settings.pop("files")})
        return cls(graph, weights=arrays, **settings)

    def _tokenize(self, text: str) -> Any:
        # One text a call: the library's batches start threads, which do not survive a fork.
        text = self.prompt + replace_surrogates(text)
        return self.tokenizer.encode(text.lower() if self.lower_case else text)
