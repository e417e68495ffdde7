"""The one saved format: a safetensors file of plain arrays, one of which holds JSON."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import safetensors.numpy

from .errors import TextsimError

FORMAT_VERSION = 2


def pack(kind: str, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    tensors = add_header(kind, settings, arrays)
    return safetensors.numpy.save(tensors, {"crc32": compute_checksum(tensors)})


def unpack(kind: str, data: bytes) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    with reporting_damage(kind):
        arrays = safetensors.numpy.load(data)
        if (checksum := _read_checksum(data)) and checksum != compute_checksum(arrays):
            raise ValueError("its checksum does not match")
    return read_header(kind, arrays), arrays


def add_header(
    kind: str, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> dict[str, np.ndarray]:
    header = {"kind": kind, "format_version": FORMAT_VERSION, "settings": settings}
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    return tensors | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}


def read_header(kind: str, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    """Takes the header out of the arrays, and returns its settings."""
    with reporting_damage(kind):
        header = json.loads(arrays.pop("header").tobytes())
    if header["kind"] != kind:
        raise TextsimError(f"Expected a saved {kind}, but found a saved {header['kind']}.")
    if header["format_version"] > FORMAT_VERSION:
        raise TextsimError(
            f"The saved {kind} has format version {header['format_version']}, and this release "
            f"reads up to {FORMAT_VERSION}. Upgrade spacy-textsim."
        )
    return header["settings"]


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise TextsimError(
            f"The saved {kind} is damaged ({error}). Restore it from a copy, or make it again."
        ) from error


def compute_checksum(arrays: Mapping[str, np.ndarray]) -> str:
    checksum = 0
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype.str} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.data, checksum)
    return f"{checksum:08x}"


def _read_checksum(data: bytes) -> str | None:
    """Older files have none. safetensors reads metadata only from a path, not from bytes."""
    length = int.from_bytes(data[:8], "little")
    return json.loads(data[8 : 8 + length]).get("__metadata__", {}).get("crc32")
