"""An index on disk. Vectors are not saved: encoding the texts again is as fast as reading them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..atomic import check_folder, replacing_file, replacing_folder
from ..errors import TextsimError
from ..storage import pack, unpack
from .entries import Id
from .limits import INDEX_FILE


class SavedIndex(NamedTuple):
    table: str  # its fingerprint
    texts: list[str]
    ids: list[Id]
    next_id: int
    layout: dict[str, np.ndarray]  # empty for a small index


def write_index(folder: Path, index: SavedIndex) -> None:
    settings = index._asdict()
    data = pack("index", settings, settings.pop("layout"))
    check_folder(folder, INDEX_FILE)
    if (folder / INDEX_FILE).exists():
        # One rename, so that a kill at any moment leaves the earlier index or the new one.
        with replacing_file(folder / INDEX_FILE) as draft:
            draft.write_bytes(data)
    else:
        with replacing_folder(folder, INDEX_FILE) as draft:
            (draft / INDEX_FILE).write_bytes(data)


def read_index(folder: Path) -> SavedIndex:
    if not (folder / INDEX_FILE).is_file():
        raise TextsimError(f"{folder}: this is not an index: it has no {INDEX_FILE}.")
    settings, layout = unpack("index", (folder / INDEX_FILE).read_bytes())
    index = SavedIndex(**settings, layout=layout)
    # faiss trusts the cells that it is given.
    if layout and not np.isin(layout["cells"], np.arange(len(layout["centroids"]))).all():
        raise TextsimError(f"{folder}: the saved index is damaged. Save it again.")
    return index
