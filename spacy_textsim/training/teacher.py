from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import TextsimError, import_extra
from .cache import compute_cached
from .quantized import QuantizedModel


class Teacher:
    """A sentence-transformers model whose vectors are cached on disk."""

    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        self.cache = cache

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors, float16."""
        return compute_cached(self._encode, texts, name=self.name, folder=self.cache)

    def knows(self, words: Sequence[str]) -> list[bool]:
        tokenizer = self._model.tokenizer
        ids = tokenizer(list(words), add_special_tokens=False)["input_ids"]
        return [bool(pieces) and tokenizer.unk_token_id not in pieces for pieces in ids]

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        model = self._model
        tokens = model.tokenizer(list(texts), truncation=True, max_length=model.max_seq_length)
        vectors = self._quantized(tokens["input_ids"])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    @cached_property
    def _model(self) -> Any:
        library = import_extra("sentence_transformers", "distill")
        try:
            return library.SentenceTransformer(
                self.name, device="cpu", model_kwargs={"attn_implementation": "eager"}
            )
        except (OSError, ValueError) as error:
            raise TextsimError(
                f"Cannot load the teacher '{self.name}'. Give the hub name or the folder of a "
                f"sentence-transformers model. ({str(error).splitlines()[0]})"
            ) from error

    @cached_property
    def _quantized(self) -> QuantizedModel:
        def forward(model: Any, ids: Any) -> Any:
            features = {"input_ids": ids, "attention_mask": ids.new_ones(ids.shape)}
            return model(features)["sentence_embedding"]

        return QuantizedModel(self._model, forward)
