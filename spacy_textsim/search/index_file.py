"""An index on disk. A table's vectors are not saved: making them is as fast as reading them."""

import hashlib
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from ..core.atomic import check_folder, replacing_file, replacing_folder
from ..core.errors import TextsimError
from ..core.storage import pack, unpack
from .entries import Id

INDEX_FILE = "index.safetensors"

LOCK_FILE = ".lock"
_ARRAYS = "encoder_file", "vectors"


class SavedIndex(NamedTuple):
    table: str | None  # its fingerprint, unless a named encoder takes its place
    texts: list[str]
    ids: list[Id]
    next_id: int
    layout: dict[str, np.ndarray]  # empty for a small index
    encoder: str | None = None  # the fingerprint of the one that reads the best hits
    # A named encoder, whole, and its vectors.
    encoder_file: np.ndarray | None = None
    vectors: np.ndarray | None = None


def write_index(folder: Path, index: SavedIndex, seen: str | None) -> str:
    """Returns the file's digest. `seen` is that of the file which the caller last found there."""
    settings = index._asdict()
    arrays = {name: array for name in _ARRAYS if (array := settings.pop(name)) is not None}
    data = pack("index", settings, settings.pop("layout") | arrays)
    check_folder(folder, INDEX_FILE)
    if (folder / INDEX_FILE).exists():
        # One rename, so that a kill at any moment leaves the earlier index or the new one.
        with ExitStack() as until_renamed, replacing_file(folder / INDEX_FILE) as draft:
            draft.write_bytes(data)
            until_renamed.enter_context(FileLock(folder / LOCK_FILE))
            if seen:
                _check_unchanged(folder, seen)
    else:
        with replacing_folder(folder, INDEX_FILE) as draft:
            (draft / INDEX_FILE).write_bytes(data)
    return hashlib.sha256(data).hexdigest()


def _check_unchanged(folder: Path, seen: str) -> None:
    with (folder / INDEX_FILE).open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != seen:
            raise TextsimError(
                f"{folder}: the saved index has changed since this one was opened or saved, so "
                "nothing was written. Open it again and repeat the changes, or save elsewhere."
            )


def read_index(folder: Path) -> tuple[SavedIndex, str]:
    """With the file's digest, for `write_index`."""
    if not (folder / INDEX_FILE).is_file():
        raise TextsimError(f"{folder}: this is not an index: it has no {INDEX_FILE}.")
    data = (folder / INDEX_FILE).read_bytes()
    try:
        settings, layout = unpack("index", data)
    except TextsimError as error:
        raise TextsimError(f"{folder}: {error}") from error
    settings |= {name: layout.pop(name, None) for name in _ARRAYS}
    # faiss trusts the cells that it is given.
    if layout and not np.isin(layout["cells"], np.arange(len(layout["centroids"]))).all():
        raise TextsimError(f"{folder}: the saved index is damaged. Make it again.")
    return SavedIndex(**settings, layout=layout), hashlib.sha256(data).hexdigest()
