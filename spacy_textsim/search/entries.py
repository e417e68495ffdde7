from collections import Counter
from collections.abc import Iterable
from itertools import compress

import numpy as np

from ..core.errors import TextsimError
from ..core.limits import check_row_count
from ..vectors.remembering import Encode

Id = str | int

_GROWTH = 1.5


class Entries:
    """An index's texts, ids and vectors. A removed row keeps its place until `compact`."""

    def __init__(self, encode: Encode) -> None:
        self.encode = encode
        self.texts: list[str] = []
        self.ids: list[Id] = []
        self.rows: dict[Id, int] = {}
        self.next_id = 0
        self._vectors = np.empty((0, 0), np.float32)
        self._is_removed = np.zeros(0, np.int64)

    @property
    def vectors(self) -> np.ndarray:
        return self._vectors[: len(self.texts)]

    @property
    def is_removed(self) -> np.ndarray:
        return self._is_removed[: len(self.texts)]

    def add(
        self, texts: list[str], ids: Iterable[Id] | None, vectors: np.ndarray | None = None
    ) -> list[Id]:
        """Adds all of them or, after an error, none."""
        new_ids = _read_ids(range(self.next_id, self.next_id + len(texts)) if ids is None else ids)
        if len(new_ids) != len(texts):
            raise TextsimError(f"There are {len(texts)} texts, but {len(new_ids)} ids.")
        check_row_count(len(self.rows) + len(texts))
        start, stop = len(self.texts), len(self.texts) + len(texts)
        new_rows = dict(zip(new_ids, range(start, stop), strict=True))
        if len(new_rows) < len(new_ids):
            raise TextsimError(f"The id {Counter(new_ids).most_common(1)[0][0]!r} is repeated.")
        if taken := [id for id in new_ids if id in self.rows]:
            raise TextsimError(f"The id {taken[0]!r} is in the index already. Remove it first.")
        self._store(self.encode(texts) if vectors is None else vectors)
        self.texts += texts
        self.ids += new_ids
        self.rows |= new_rows
        self.next_id = max([self.next_id, *(id + 1 for id in new_ids if isinstance(id, int))])
        return new_ids

    def remove(self, ids: Iterable[Id]) -> None:
        listed = dict.fromkeys(_read_ids(ids))
        if missing := [id for id in listed if id not in self.rows]:
            raise TextsimError(f"The id {missing[0]!r} is not in the index. Nothing was removed.")
        self._is_removed[[self.rows.pop(id) for id in listed]] = 1

    def compact(self) -> None:
        is_left = self.is_removed == 0
        self._vectors, self._is_removed = self.vectors[is_left], self.is_removed[is_left]
        self.texts = list(compress(self.texts, is_left))
        self.ids = list(compress(self.ids, is_left))
        self.rows = {id: row for row, id in enumerate(self.ids)}

    def _store(self, vectors: np.ndarray) -> None:
        start, stop = len(self.texts), len(self.texts) + len(vectors)
        if not start:
            self._vectors, self._is_removed = vectors, np.zeros(stop, np.int64)
            return
        if stop > len(self._vectors):
            room = int(stop * _GROWTH)
            grown = np.empty((room, vectors.shape[1]), np.float32)
            grown[:start] = self.vectors
            self._vectors, self._is_removed = grown, np.pad(self.is_removed, (0, room - start))
        self._vectors[start:stop] = vectors


def _read_ids(ids: Iterable[Id]) -> list[Id]:
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        raise TextsimError(f"Expected a list of ids, not the one id {ids!r}.")
    listed = [id.item() if isinstance(id, np.generic) else id for id in ids]
    if wrong := [id for id in listed if type(id) not in (str, int)]:
        raise TextsimError(f"An id is a string or an integer, not {wrong[0]!r:.40}.")
    return listed
