import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..atomic import replacing_file
from ..errors import TextsimError
from ..progress import track

Item = TypeVar("Item")

CHUNK_SIZE = 8192


def compute_cached(
    compute: Callable[[Sequence[Item]], np.ndarray],
    items: Sequence[Item],
    *,
    name: str,
    folder: Path,
) -> np.ndarray:
    """One float16 row for each item. Each chunk is saved, so an interrupt loses at most one."""
    parts = []
    for start in track(range(0, len(items), CHUNK_SIZE), name):
        chunk = items[start : start + CHUNK_SIZE]
        key = hashlib.sha256(json.dumps([name, list(chunk)]).encode()).hexdigest()[:32]
        path = folder / f"{key}.npy"
        try:
            rows = np.load(path)
        except OSError:
            rows = compute(chunk).astype(np.float16)
            with suppress(OSError, TextsimError):  # a read-only home costs only the next run's time
                folder.mkdir(parents=True, exist_ok=True)
                with replacing_file(path) as draft:
                    np.save(draft, rows)
        parts.append(rows)
    return np.concatenate(parts)
