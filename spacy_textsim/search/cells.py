"""A list of JSON values that is read from a mapped file only as far as it is needed."""

import json
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_parse = json.JSONDecoder().raw_decode


class Cells:
    _data: memoryview
    _bounds: memoryview

    def __init__(self, values: Iterable[Any] = ()) -> None:
        self._values: list[Any] | None = list(values)

    @classmethod
    def from_arrays(cls, data: np.ndarray, bounds: np.ndarray) -> Self:
        """`data` has each value with a comma after it, and `bounds` says where each starts."""
        cells = cls()
        cells._values, cells._data, cells._bounds = None, data.data, bounds.data
        return cells

    def to_arrays(self) -> tuple[np.ndarray, np.ndarray]:
        parts = [f"{_encode(value)},".encode(errors="surrogatepass") for value in self.open()]
        bounds = np.fromiter(map(len, [b"", *parts]), np.int64).cumsum()
        return np.frombuffer(b"".join(parts), np.uint8), bounds

    def __len__(self) -> int:
        return len(self._bounds) - 1 if self._values is None else len(self._values)

    def open(self) -> list[Any]:
        """All the values, as the list that holds them from now on."""
        if self._values is None:
            self._values = _decode(self._data.tobytes())
        return self._values

    def take(self, rows: list[int]) -> list[Any]:
        if (values := self._values) is not None:
            return [values[row] for row in rows]
        data, bounds = self._data, self._bounds
        return _decode(b"".join([data[bounds[row] : bounds[row + 1]] for row in rows]))


def _decode(data: bytes) -> list[Any]:
    return _parse(f"[{data[:-1].decode(errors='surrogatepass')}]")[0]
