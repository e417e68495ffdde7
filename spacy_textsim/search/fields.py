"""The fields that an index keeps beside its texts, and filters on them."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np

from ..core.errors import TextsimError
from ..core.texts import is_missing, list_values, number_distinct
from ..io.cells import as_json, as_text

Fields = Mapping[str, Iterable[Any]]
Where = Mapping[str, Any]


def read_fields(fields: Fields | None, count: int) -> dict[str, list[Any]]:
    """From a mapping or a data frame, as the values that a saved index would give back."""
    names = getattr(fields, "columns", fields)
    if fields is None or names is None:
        return {}
    if names is fields and not isinstance(fields, Mapping):
        raise TextsimError("`fields` maps each name to a column, as in {'team': teams}.")
    columns = {}
    for name in names:
        if not _is_several(fields[name]) or len(cells := list_values(fields[name])) != count:
            raise TextsimError(f"The field {name!r} needs one value for each of {count} texts.")
        columns[str(name)] = list(map(_to_plain, cells))
    return columns


def _is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _to_plain(cell: Any) -> Any:
    """Dates and the like become text."""
    if type(cell) in (str, int, bool):
        return cell
    return None if is_missing(cell) else json.loads(as_json(cell))


class FieldFilter:
    """Finds the rows of one field that hold a value, whether it is given as text or not."""

    def __init__(self, cells: list[Any]) -> None:
        self._numbers, self._rows = number_distinct(map(_to_key, cells))

    def mark(self, wanted: Any) -> np.ndarray:
        """A list stands for any of its values."""
        is_wanted = np.zeros(len(self._numbers), bool)
        for value in map(_to_plain, list_values(wanted) if _is_several(wanted) else [wanted]):
            keys = [_to_key(value), as_text(value)]
            if isinstance(value, str):
                with suppress(ValueError):
                    read = json.loads(value.lower())
                    keys += [read] if isinstance(read, int | float) else []
                with suppress(ValueError):
                    keys.append(datetime.fromisoformat(value).isoformat())
            is_wanted[[self._numbers[key] for key in keys if key in self._numbers]] = True
        return is_wanted[self._rows]


def _to_key(cell: Any) -> Any:
    return cell if isinstance(cell, str | int | float) else as_text(cell)
