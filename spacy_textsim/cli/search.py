from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import TextsimError
from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.rows import Rows
from ..io.writers import check_output, write_rows
from .options import Columns, Model, OutputFile, reads_files
from .pipelines import load_bulk_pipeline


@reads_files
def search(
    source: Annotated[Path, Argument(help="A file of texts, or a folder from `textsim index`.")],
    query: Annotated[str, Argument(help="What to look for.")],
    k: Annotated[int, Option("-k", "--top", min=1, help="How many hits.")] = 5,
    rerank: Annotated[
        bool, Option("--rerank", help="Rank by the probability of the same meaning.")
    ] = False,
    output: OutputFile = None,
    model: Model = None,
    columns: Columns = None,
    *,
    reading: ReadOptions,
) -> None:
    """Print the rows that are closest in meaning to a query, best first."""
    from ..search.index import Index
    from ..vectors.pipelines import are_mostly_unknown, check_known_words, get_vectorizer

    check_output(output, source)
    rows = None if source.is_dir() else read_rows(source, reading)
    index = Index(load_bulk_pipeline(model))
    if are_mostly_unknown(index.nlp, [query]) or not get_vectorizer(index.nlp).encode(query).any():
        raise TextsimError(f"The table knows no word of the query {query!r}. Try another --model.")
    if rows is None:
        index.from_disk(source)
    else:
        texts = rows.texts(columns)
        check_known_words(index.nlp, texts, name_of(source))
        index.add(texts)
    # For one query, a scan is quicker than preparing the approximate search.
    hits = index.search(query, k, rerank=rerank, exact=True)
    ids, scores = [hit.id for hit in hits], [round(hit.score, 4) for hit in hits]
    if rows is None:
        found = Rows.from_columns({"id": ids, "text": [hit.text for hit in hits]})
    else:
        positions = list(map(int, ids))
        found = rows.take(positions).with_columns(row=[position + 1 for position in positions])
    write_rows(found.with_columns(score=scores), output)
