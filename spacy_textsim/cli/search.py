from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, write_rows
from .options import Columns, Encoder, Model, OutputFile, reads_files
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
    encoder: Encoder = None,
    columns: Columns = None,
    *,
    reading: ReadOptions,
) -> None:
    """Print the rows that are closest in meaning to a query, best first."""
    from ..search.output import search_rows, search_saved

    check_output(output, source)
    if source.is_dir():
        found = search_saved(load_bulk_pipeline(model), source, query, k, rerank, encoder)
    else:
        rows = read_rows(source, reading)
        found = search_rows(load_bulk_pipeline(model), rows, columns, query, k, rerank, encoder)
    write_rows(found, output)
