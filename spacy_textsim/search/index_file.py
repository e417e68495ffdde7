"""An index's file, which is mapped and never written in place: a save renames a new one over it."""

import json
import mmap
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy as np
import safetensors.numpy
from filelock import FileLock

from ..core.atomic import check_folder, replacing_file, replacing_folder
from ..core.errors import TextsimError
from ..core.storage import add_header, compute_checksum, read_header, reporting_damage

INDEX_FILE = "index.safetensors"
LOCK_FILE = ".lock"
# To check larger vectors would be to read them all. They can be made again from the texts.
MAX_CHECKED_BYTES = 1 << 28

_TYPES = {"U8": "u1", "U32": "<u4", "I32": "<i4", "I64": "<i8", "F32": "<f4"}

Arrays = dict[str, np.ndarray]


def write_index(
    folder: Path, settings: dict[str, Any], arrays: Arrays, seen: bytes | None
) -> bytes:
    """Returns the file's opening. `seen` is that of the file which the caller last found there."""
    tensors = add_header("index", settings, arrays)
    check_folder(folder, INDEX_FILE)
    if not (folder / INDEX_FILE).exists():
        with replacing_folder(folder, INDEX_FILE) as draft:
            return _write(draft / INDEX_FILE, tensors)
    # One rename, so that a kill at any moment leaves the earlier index or the new one.
    with ExitStack() as until_renamed, replacing_file(folder / INDEX_FILE) as draft:
        opening = _write(draft, tensors)
        until_renamed.enter_context(FileLock(folder / LOCK_FILE))
        if seen:
            _check_unchanged(folder, seen)
    return opening


def _write(path: Path, tensors: Arrays) -> bytes:
    checksums = {"crc32": compute_checksum(tensors)}
    if tensors["vectors"].nbytes > MAX_CHECKED_BYTES:
        checksums["quick_crc32"] = _check_quickly(tensors)
    path.touch()
    usual_mode = path.stat().st_mode
    try:
        safetensors.numpy.save_file(tensors, path, checksums)
    except safetensors.SafetensorError as error:
        raise OSError(str(error)) from error
    path.chmod(usual_mode)
    with path.open("r+b") as file:
        os.fsync(file.fileno())
        return _read_opening(file)


def _check_quickly(tensors: Arrays) -> str:
    return compute_checksum({name: one for name, one in tensors.items() if name != "vectors"})


def _read_opening(file: IO[bytes]) -> bytes:
    """The list of the file's arrays, with their checksum."""
    return file.read(min(int.from_bytes(file.read(8), "little"), 1 << 24))


def _check_unchanged(folder: Path, seen: bytes) -> None:
    with (folder / INDEX_FILE).open("rb") as file:
        if _read_opening(file) != seen:
            raise TextsimError(
                f"{folder}: the saved index has changed since this one was opened or saved, so "
                "nothing was written. Open it again and repeat the changes, or save elsewhere."
            )


def read_index(folder: Path) -> tuple[dict[str, Any], Arrays, bytes]:
    """With the file's opening, for `write_index`. safetensors would copy the arrays."""
    if not (folder / INDEX_FILE).is_file():
        raise TextsimError(f"this is not an index: it has no {INDEX_FILE}.")
    with (folder / INDEX_FILE).open("rb") as file, reporting_damage("index"):
        opening = _read_opening(file)
        listed = dict(json.loads(opening))
        checksums = listed.pop("__metadata__", {})
        if sys.platform == "win32":  # It cannot replace a file that is mapped.
            data = np.fromfile(file, np.uint8)
        else:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            data = np.frombuffer(mapped, np.uint8, offset=file.tell())
        arrays = {
            name: data[slice(*one["data_offsets"])].view(_TYPES[one["dtype"]]).reshape(one["shape"])
            for name, one in listed.items()
        }
        if quick := checksums.get("quick_crc32"):
            is_whole = quick == _check_quickly(arrays)
        else:
            is_whole = not checksums or checksums["crc32"] == compute_checksum(arrays)
        if not is_whole:
            raise ValueError("its checksum does not match")
    return read_header("index", arrays), arrays, opening
