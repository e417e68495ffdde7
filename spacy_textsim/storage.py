"""The one saved format: a safetensors file of plain arrays, one of which holds JSON."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy

from .errors import TextsimError

FORMAT_VERSION = 1


def pack(kind: str, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    header = {"kind": kind, "format_version": FORMAT_VERSION, "settings": settings}
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    return safetensors.numpy.save(
        {"header": np.frombuffer(json.dumps(header).encode(), np.uint8), **tensors}
    )


def unpack(kind: str, data: bytes) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        arrays = safetensors.numpy.load(data)
        header = json.loads(arrays.pop("header").tobytes())
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        raise TextsimError(f"The saved {kind} is damaged ({error}). Save it again.") from error
    if header["kind"] != kind:
        raise TextsimError(f"Expected a saved {kind}, but found a saved {header['kind']}.")
    if header["format_version"] > FORMAT_VERSION:
        raise TextsimError(
            f"The saved {kind} has format version {header['format_version']}, and this release "
            f"reads up to {FORMAT_VERSION}. Upgrade spacy-textsim."
        )
    return header["settings"], arrays
