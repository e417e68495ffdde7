"""What a search returns."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from .entries import Entries, Id
from .exact import Neighbours


class _Triple(NamedTuple):
    id: Id
    score: float
    text: str


class Hit(_Triple):
    """One result of `Index.search`. It unpacks as `id, score, text`.

    id: The text's id.
    score: From -1 to 1. The query's own text scores 1, and an unrelated one about 0.
    text: The text, as it was added.
    fields: The row's value in each field that the index keeps.
    """

    fields: Mapping[str, Any] = MappingProxyType({})


def list_hits(entries: Entries, found: Neighbours, min_score: float | None) -> list[list[Hit]]:
    rows, scores = found.rows.ravel().tolist(), found.scores.ravel().tolist()
    scores = [1.0 if score > 1 else -1.0 if score < -1 else score for score in scores]
    columns = entries.ids.take(rows), scores, entries.texts.take(rows)
    hits = [tuple.__new__(Hit, triple) for triple in zip(*columns, strict=True)]
    if entries.fields:
        values = zip(*(cells.take(rows) for cells in entries.fields.values()), strict=True)
        for hit, own in zip(hits, values, strict=True):
            hit.fields = dict(zip(entries.fields, own, strict=True))
    k = found.rows.shape[1]
    lists = [hits[query * k : (query + 1) * k] for query in range(len(found.rows))]
    if min_score is None:
        return lists
    return [[hit for hit in listed if hit.score >= min_score] for listed in lists]
