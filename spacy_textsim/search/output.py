"""Indexing and searching a file's rows, whose options name columns."""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import TextsimError
from ..io.columns import folded
from ..io.formats import name_of
from ..io.rows import Rows
from ..pairs.likely.spelling import Frequencies
from ..text.words import keep_wording
from ..vectors.content import read_content
from ..vectors.pipelines import find_table
from .exact import take_best
from .fields import FieldFilter, Where, read_fields
from .hits import Hit
from .index import Index
from .index_file import INDEX_FILE
from .matches import Matches
from .settings import Ranking

logger = logging.getLogger(__name__)

# For one query, indexing a large file in full would take far longer than the search.
MAX_INDEXED_FOR_ONE = 20_000


def index_rows(
    index: Index,
    rows: Rows,
    folder: Path,
    *,
    columns: list[str] | None,
    id_column: str | None,
    fields: list[str] | None,
    update: bool,
    keep_missing: bool,
) -> None:
    """An update reads the columns that the index was made from, unless others are named."""
    if update and (folder / INDEX_FILE).exists():
        index.from_disk(folder)
    columns = columns or index.meta.get("columns")
    id_column = id_column or index.meta.get("id_column")
    if keep_missing and not id_column:
        raise TextsimError("--keep-missing needs --id-column, since row numbers would clash.")
    texts, ids, name = rows.texts(columns), rows.ids(id_column), name_of(rows.path)
    if index.meta.get("id_column"):
        # A CSV's "7" and a workbook's 7 are one id.
        held = {str(id): id for id in index.ids}
        ids = [id if id in index else held.get(str(id), id) for id in ids]
    if len(index) and not keep_missing and not any(id in index for id in ids):
        raise TextsimError(
            f"{name}: no id is in the index, so the update would remove every row. Check "
            "--id-column. To add rows, use --keep-missing; to start again, leave out --update."
        )
    names = [*index.field_names, *(rows.find_column(field).name for field in fields or ())]
    kept = {field: rows.values(field) for field in names}
    changes = index.update(texts, ids, fields=kept, keep_missing=keep_missing, source=name)
    index.meta |= {"columns": columns, "id_column": id_column}
    index.to_disk(folder)
    counts = [f"{kind.title()}: {len(ids):,}." for kind, ids in changes._asdict().items()]
    _log(*index.notes, " ".join([f"Saved {len(index):,} texts to {folder}.", *counts * update]))


def read_conditions(conditions: list[str] | None) -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for condition in conditions or ():
        name, sign, value = condition.partition("=")
        if not sign or not name:
            raise TextsimError(f"--where takes COLUMN=VALUE, not {condition!r}.")
        where.setdefault(name, []).append(value)
    return where


def search_source(
    index: Index,
    source: Rows | Path,
    columns: list[str] | None,
    query: str,
    k: int,
    where: Where,
    **settings: Any,
) -> Rows:
    """A file's best rows with their numbers and scores, or an index's ids, texts and fields."""
    if not query.strip():
        raise TextsimError("The query is blank.")
    where = _fill(index, source, columns, where, query, k)
    # For one query, a scan is quicker than preparing the approximate search.
    hits = index.search(query, k, where=where, exact=True, **settings)
    _check_query(index, query, hits)
    if not hits:
        _log("There is no hit.")
    ids, scores = [hit.id for hit in hits], [round(hit.score, 4) for hit in hits]
    if isinstance(source, Rows):
        return source.take(int(id) - 1 for id in ids).with_columns(row=ids, score=scores)
    found = Rows.from_columns({"id": ids, "text": [hit.text for hit in hits], "score": scores})
    fields = {name: [hit.fields[name] for hit in hits] for name in index.field_names}
    return found.with_columns(**fields)


def match_source(
    index: Index,
    source: Rows | Path,
    columns: list[str] | None,
    queries: Rows,
    query_columns: list[str] | None,
    k: int,
    where: Where,
    **settings: Any,
) -> tuple[Rows, Matches]:
    """Each query's row once for each of its hits, or once with empty cells."""
    texts, where = queries.texts(query_columns or columns), _fill(index, source, columns, where)
    matches = index.match(texts, k, where=where, source=name_of(queries.path), **settings)
    added = matches.list_hit_columns()
    if isinstance(source, Rows):
        numbers = added["hit_id"]
        added = {"rank": added["rank"], "hit_row": numbers, "score": added["score"]}
        found = queries.take(matches.query_rows).with_columns(**added)
        for column in source.table:
            own = [None, *column.cells]
            cells = [own[number or 0] for number in numbers]
            found = found.with_columns(**{f"hit_{column.name}": cells})
    else:
        found = queries.take(matches.query_rows).with_columns(**added)
    _log(*(f"{matches.name}: {note}" for note in matches.content.notes), matches.summarize())
    return found, matches


def _fill(
    index: Index,
    source: Rows | Path,
    columns: list[str] | None,
    where: Where,
    query: str | None = None,
    k: int = 0,
) -> Where:
    """Open the folder, or add the file's rows under their numbers. Returns the filter to apply."""
    if isinstance(source, Path):
        # As in a file, a name may be given in any case.
        kept = index.from_disk(source).field_names
        spelt = {folded(name): name for name in kept}
        return {
            name if name in kept else spelt.get(folded(name), name): wanted
            for name, wanted in where.items()
        }
    texts, name = source.texts(columns), name_of(source.path)
    fields = read_fields({field: source.values(field) for field in where}, len(texts))
    is_whole = index.ranking == Ranking.COSINE or (index.encoder and index.encoder.is_named)
    if query is None or len(texts) <= max(k, MAX_INDEXED_FOR_ONE) or is_whole:
        index.add(texts, source.ids(None), fields=fields, source=name)
        _log(*index.notes)
        return where
    content = read_content(index.nlp, texts, index.cleaner, index.encoder, source=name)
    said = [*index.cleaner.clean([query]), *content.texts]
    vectors = find_table(index.nlp).encode(said)
    Frequencies.count(said).add_sketches(said, vectors, 0.5)
    scores = vectors[1:] @ vectors[0]
    for field, wanted in where.items():
        scores[~FieldFilter(fields[field]).mark(wanted)] = -np.inf
    best = take_best(scores[None], max(k, MAX_INDEXED_FOR_ONE // 2)).rows[0]
    best = np.sort(best[best >= 0])
    index.add([texts[row] for row in best.tolist()], best + 1)
    _log(*content.notes)
    return {}


def _check_query(index: Index, query: str, hits: list[Hit]) -> None:
    """An unknown word can still be found by its spelling."""
    if any(query.strip().casefold() in hit.text.casefold() for hit in hits):
        return
    if index.encoder and index.encoder.is_named:
        if not index.encoder.encode([query]).any():
            raise TextsimError(f"The encoder finds nothing to read in the query {query!r}.")
    elif not find_table(index.nlp).encode([keep_wording(query).strip() or query]).any():
        raise TextsimError(
            f"The table knows no word of the query {query!r}. Try another --model or --encoder."
        )


def _log(*lines: str) -> None:
    for line in lines:
        logger.info(line)
