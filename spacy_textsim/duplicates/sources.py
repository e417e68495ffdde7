"""The rows that were searched, as the columns and the report name them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..io.formats import name_of
from ..io.rows import Rows
from ..search.index import Index
from ..tables.table import Table
from ..vectors.content import Content


class Source(NamedTuple):
    name: str
    texts: list[str]
    ids: Sequence[Any] | None = None
    labels: Sequence[Any] | None = None

    @classmethod
    def from_rows(
        cls, rows: Rows, columns: list[str] | None, id_column: str | None, label_column: str | None
    ) -> "Source":
        ids, labels = (rows.values(name) if name else None for name in (id_column, label_column))
        return cls(name_of(rows.path), rows.texts(columns), ids, labels)

    @classmethod
    def from_index(cls, index: Index, name: str = "the index") -> "Source":
        return cls(name, index.texts, index.ids)


class Inputs(NamedTuple):
    source: Source
    against: Source | None
    lang: str
    table: Table  # reads the differences
    is_verified: bool
    content: Content  # of `source`

    @property
    def target(self) -> Source:
        """The rows that are pointed to."""
        return self.against or self.source

    def get_texts(self, pairs: Sequence[Sequence[int]]) -> tuple[list[str], list[str]]:
        """Of pairs (row, kept row): the kept texts, then the others."""
        kept_texts, texts = self.target.texts, self.source.texts
        return [kept_texts[kept] for _, kept in pairs], [texts[row] for row, _ in pairs]
