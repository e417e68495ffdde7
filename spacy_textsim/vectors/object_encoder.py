import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

import numpy as np

from ..core.errors import TextsimError
from ..tables.weighted import normalize

# An object is recognised by its vectors for these, within the noise of a GPU or of int8.
PROBES = ["My new card has not come.", "How do I reset the password of my account?"]
MIN_PROBE_COSINE = 0.98


class Encodes(Protocol):
    def encode(self, texts: list[str], /) -> Any: ...


@dataclass(frozen=True, repr=False, eq=False)
class ObjectEncoder:
    """The user's own object. It is code, so it is not saved, and `source` is None after loading."""

    source: Encodes | None
    class_name: str
    probe_vectors: np.ndarray

    @classmethod
    def wrap(cls, source: Encodes) -> Self:
        if not callable(getattr(source, "encode", None)) or isinstance(source, str):
            raise TextsimError(f"Expected an object with `encode(texts)`, not {source!r:.40}.")
        return cls(source, type(source).__name__, _encode(source, PROBES))

    @property
    def width(self) -> int:
        return self.probe_vectors.shape[1]

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.probe_vectors.tobytes()).hexdigest()[:16]

    def restore(self, source: Encodes) -> Self:
        """With its object again, and the same fingerprint."""
        saved, found = self.probe_vectors, self.wrap(source).probe_vectors
        limit = 2 * (1 - MIN_PROBE_COSINE)
        if saved.shape != found.shape or np.square(saved - found).sum(axis=1).max() > limit:
            raise TextsimError(
                f"This {type(source).__name__} gives other vectors than the {self.class_name} "
                "that the model was saved with. Pass that one."
            )
        return replace(self, source=source)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        if self.source is None:
            raise TextsimError(
                f"The model was saved with your own {self.class_name} as its encoder, and needs "
                "that object again. In Python, pass it as `encoder=`, or to the "
                "sentence_encoder's `use`."
            )
        return _encode(self.source, texts) if texts else np.zeros((0, self.width), np.float32)

    def get_state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return {"class_name": self.class_name}, {"probe_vectors": self.probe_vectors}

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        return cls(None, settings["class_name"], arrays["probe_vectors"])


def _encode(source: Encodes, texts: Sequence[str]) -> np.ndarray:
    vectors = np.asarray(source.encode(list(texts)), np.float32)
    method = f"{type(source).__name__}.encode"
    if vectors.ndim != 2 or len(vectors) != len(texts):
        raise TextsimError(
            f"{method} gave the shape {vectors.shape} for {len(texts)} texts, not a row for each."
        )
    if not np.isfinite(vectors).all():
        raise TextsimError(f"{method} gave numbers that are not finite.")
    return normalize(vectors)
