"""A query's hits as a file's rows."""

from pathlib import Path

from spacy.language import Language

from ..core.errors import TextsimError
from ..io.formats import name_of
from ..io.rows import Rows
from ..vectors.job_encoder import check_readable
from ..vectors.pipelines import are_mostly_unknown, get_vectorizer
from .index import Index


def search_rows(
    nlp: Language,
    rows: Rows,
    columns: list[str] | None,
    query: str,
    k: int,
    rerank: bool,
    encoder: str | None,
) -> Rows:
    """The best rows with all their fields, their numbers from 1 and their scores."""
    index = Index(nlp, encoder=encoder)
    _check_query(index, query)
    texts = rows.texts(columns)
    check_readable(nlp, index.encoder, texts, name_of(rows.path))
    index.add(texts)
    hits = _list_hits(index, query, k, rerank)
    positions = hits.values("id")
    numbers = [position + 1 for position in positions]
    return rows.take(positions).with_columns(row=numbers, score=hits.values("score"))


def search_saved(
    nlp: Language, folder: Path, query: str, k: int, rerank: bool, encoder: str | None
) -> Rows:
    index = Index(nlp, encoder=encoder).from_disk(folder)
    _check_query(index, query)
    return _list_hits(index, query, k, rerank)


def _check_query(index: Index, query: str) -> None:
    nlp, encoder = index.nlp, index.encoder
    if encoder and encoder.is_named:
        if not encoder.encode([query]).any():
            raise TextsimError(f"The encoder finds nothing to read in the query {query!r}.")
    elif are_mostly_unknown(nlp, [query]) or not get_vectorizer(nlp).encode(query).any():
        raise TextsimError(
            f"The table knows no word of the query {query!r}. Try another --model or --encoder."
        )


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
