"""An index's rows."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from ..core.errors import TextsimError
from ..core.limits import check_row_count
from ..core.texts import list_values
from .cells import Cells
from .fields import FieldFilter, Where

Id = str | int

_GROWTH = 1.5


class Entries:
    """Texts with their ids, fields and vectors. A removed row keeps its place until `compact`."""

    def __init__(
        self, texts: Cells, ids: Cells, fields: dict[str, Cells], vectors: np.ndarray, next_id: int
    ) -> None:
        self.texts, self.ids, self.fields, self.next_id = texts, ids, fields, next_id
        self.change_count = self._removed_count = 0
        self._vectors, self._is_removed = vectors, np.zeros(len(vectors), bool)
        self._filters: dict[str, FieldFilter] = {}

    def __len__(self) -> int:
        return len(self.texts) - self._removed_count

    @cached_property
    def rows(self) -> dict[Id, int]:
        return {id: row for row, id in enumerate(self.ids.open())}

    @property
    def vectors(self) -> np.ndarray:
        return self._vectors[: len(self.texts)]

    @property
    def is_removed(self) -> np.ndarray:
        return self._is_removed[: len(self.texts)]

    def check_ids(self, ids: Iterable[Id] | None, count: int) -> list[Id]:
        """For that many texts. By default, the next free integers."""
        listed = _read_ids(range(self.next_id, self.next_id + count) if ids is None else ids)
        if len(listed) != count:
            raise TextsimError(f"There are {count} texts, but {len(listed)} ids.")
        if len(set(listed)) < count:
            raise TextsimError(f"The id {Counter(listed).most_common(1)[0][0]!r} is repeated.")
        check_row_count(len(self) + sum(id not in self.rows for id in listed))
        return listed

    def compare(
        self, ids: list[Id], texts: list[str], columns: dict[str, list[Any]]
    ) -> tuple[list[int], list[Id]]:
        """The positions of the texts that are new or changed, and the ids of the changed rows."""
        rows, held = list(map(self.rows.get, ids)), self.texts.open()
        new = [at for at, row in enumerate(rows) if row is None or held[row] != texts[at]]
        known = [(at, row) for at, row in enumerate(rows) if row is not None]
        changed = {at for at in new if rows[at] is not None}
        for name, values in columns.items():
            cells = self.fields[name].open() if name in self.fields else None
            changed.update(at for at, row in known if values[at] != (cells and cells[row]))
        return new, [ids[at] for at in sorted(changed)]

    def put(self, texts: list[str], ids: list[Id], vectors: np.ndarray) -> None:
        """Append rows. One whose id is taken replaces that row, and inherits its fields."""
        start, stop = len(self.texts), len(self.texts) + len(texts)
        if start == stop:
            return
        if not start:
            self._vectors, self._is_removed = vectors, np.zeros(stop, bool)
        else:
            if stop > len(self._vectors):
                grown = np.empty((room := int(stop * _GROWTH), vectors.shape[1]), np.float32)
                grown[:start] = self.vectors
                self._vectors, self._is_removed = grown, np.pad(self.is_removed, (0, room - start))
            self._vectors[start:stop] = vectors
        earlier = list(map(self.rows.get, ids))
        self.remove([id for id in ids if id in self.rows])
        self.rows.update(zip(ids, range(start, stop), strict=True))
        self.texts.open().extend(texts)
        self.ids.open().extend(ids)
        for cells in map(Cells.open, self.fields.values()):
            cells += [None if row is None else cells[row] for row in earlier]
        self.next_id = max([self.next_id, *(id + 1 for id in ids if isinstance(id, int))])
        self.change_count += len(texts)
        self._filters.clear()

    def set_fields(self, ids: list[Id], columns: dict[str, list[Any]]) -> None:
        for name, values in columns.items():
            if name not in self.fields:
                self.fields[name] = Cells([None] * len(self.texts))
            cells = self.fields[name].open()
            for id, value in zip(ids, values, strict=True):
                cells[self.rows[id]] = value
            self._filters.pop(name, None)

    def remove(self, ids: Iterable[Id]) -> None:
        listed = dict.fromkeys(_read_ids(ids))
        if missing := [id for id in listed if id not in self.rows]:
            raise TextsimError(f"The id {missing[0]!r} is not in the index. Nothing was removed.")
        self._is_removed[[self.rows.pop(id) for id in listed]] = True
        self._removed_count += len(listed)
        self.change_count += len(listed)

    def compact(self) -> None:
        if not self._removed_count:
            return
        is_left = ~self.is_removed
        self._vectors, self._is_removed = self.vectors[is_left], self.is_removed[is_left]
        for cells in (self.texts, self.ids, *self.fields.values()):
            cells.open()[:] = compress(cells.open(), is_left)
        self._removed_count, self._filters = 0, {}
        del self.rows

    def mark_excluded(self, where: Where | None) -> np.ndarray | None:
        """The rows that are removed or fail the filter, or None if there can be none."""
        is_excluded = self.is_removed if where or self._removed_count else None
        for name, wanted in (where or {}).items():
            if name not in self.fields:
                kept = ", ".join(map(repr, self.fields)) or "none"
                raise TextsimError(
                    f"The index keeps no field {name!r} to filter on. Its fields: {kept}. Name it "
                    "with --field, or `fields=`, when you index the texts."
                )
            if name not in self._filters:
                self._filters[name] = FieldFilter(self.fields[name].open())
            is_excluded = is_excluded | ~self._filters[name].mark(wanted)
        return is_excluded


def _read_ids(ids: Iterable[Id]) -> list[Id]:
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        raise TextsimError(f"Expected a list of ids, not the one id {ids!r}.")
    listed = [id.item() if isinstance(id, np.generic) else id for id in list_values(ids)]
    if wrong := [id for id in listed if not isinstance(id, str) and type(id) is not int]:
        raise TextsimError(f"An id is a string or an integer, not {wrong[0]!r:.40}.")
    return listed
