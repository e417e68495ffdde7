"""A query's hits as a file's rows."""

from pathlib import Path

from spacy.language import Language

from ..core.errors import TextsimError
from ..io.formats import name_of
from ..io.rows import Rows
from ..vectors.pipelines import are_mostly_unknown, check_known_words, get_vectorizer
from .index import Index


def search_rows(
    nlp: Language, rows: Rows, columns: list[str] | None, query: str, k: int, rerank: bool
) -> Rows:
    """The best rows with all their fields, their numbers from 1 and their scores."""
    _check_query(nlp, query)
    texts, index = rows.texts(columns), Index(nlp)
    check_known_words(nlp, texts, name_of(rows.path))
    index.add(texts)
    hits = _list_hits(index, query, k, rerank)
    positions = hits.values("id")
    numbers = [position + 1 for position in positions]
    return rows.take(positions).with_columns(row=numbers, score=hits.values("score"))


def search_saved(nlp: Language, folder: Path, query: str, k: int, rerank: bool) -> Rows:
    _check_query(nlp, query)
    return _list_hits(Index(nlp).from_disk(folder), query, k, rerank)


def _check_query(nlp: Language, query: str) -> None:
    if are_mostly_unknown(nlp, [query]) or not get_vectorizer(nlp).encode(query).any():
        raise TextsimError(f"The table knows no word of the query {query!r}. Try another --model.")


def _list_hits(index: Index, query: str, k: int, rerank: bool) -> Rows:
    # For one query, a scan is quicker than preparing the approximate search.
    hits = index.search(query, k, rerank=rerank, exact=True)
    return Rows.from_columns(
        {
            "id": [hit.id for hit in hits],
            "text": [hit.text for hit in hits],
            "score": [round(hit.score, 4) for hit in hits],
        }
    )
