"""A column of queries with their hits, as a table and as a page."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..core.names import free_name
from ..core.pages import render_page
from ..io.results import Result
from ..vectors.content import Content
from .hits import Hit

SHOWN_QUERIES = 1000


@dataclass(repr=False)
class Matches(Result):
    """What `Index.match` finds. Its table has a row for each hit, and for each query without one.

    hits: For each query a list of `Hit`, best first.
    """

    hits: list[list[Hit]]
    content: Content
    field_names: list[str]
    query_labels: Any = None
    name: str = "the queries"

    def __post_init__(self) -> None:
        if self.query_labels is not None:
            self.row_labels = self.query_labels.take(self.query_rows)
        # Else pandas would turn whole numbers into floats where a query has no hit.
        self.column_types = {"rank": "Int64", "score": float} | {
            name: "Int64"
            for name, cells in self.list_hit_columns().items()
            if set(map(type, cells)) == {int, type(None)}
        }

    @cached_property
    def query_rows(self) -> list[int]:
        """For each row of the table, its query's position."""
        return [query for query, hits in enumerate(self.hits) for _ in range(len(hits) or 1)]

    def list_hit_columns(self) -> dict[str, list[Any]]:
        listed = [hits[at] if hits else None for hits, at in self._list_places()]
        columns: dict[str, list[Any]] = {
            "rank": [at + 1 if hits else None for hits, at in self._list_places()],
            "hit_id": [hit and hit.id for hit in listed],
            "hit_text": [hit and hit.text for hit in listed],
            "score": [hit and round(hit.score, 4) for hit in listed],
        }
        for name in self.field_names:
            columns[free_name(f"hit_{name}", columns)] = [
                hit and hit.fields[name] for hit in listed
            ]
        return columns

    def _list_places(self) -> list[tuple[list[Hit], int]]:
        return [(hits, at) for hits in self.hits for at in range(len(hits) or 1)]

    def list_columns(self) -> dict[str, list[Any]]:
        queries = [self.content.originals[row] for row in self.query_rows]
        return {"query": queries} | self.list_hit_columns()

    def summarize(self) -> str:
        return (
            f"Queries: {len(self.hits):,}. Hits: {sum(map(len, self.hits)):,}. "
            f"Queries without a hit: {self.hits.count([]):,}."
        )

    def render_page(self) -> str:
        shown = zip(self.content.originals, self.hits[:SHOWN_QUERIES], strict=False)
        return render_page("search/page.html", matches=self, shown=list(shown))
