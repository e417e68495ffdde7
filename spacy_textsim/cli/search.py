from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import TextsimError
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, check_page, write_rows, write_rows_and_page
from .index import RankingOption
from .options import Columns, Encoder, Model, OutputFile, Raw, Report, reads_files
from .pipelines import load_bulk_pipeline


@reads_files
def search(
    source: Annotated[Path, Argument(help="A file of texts, or a folder from `textsim index`.")],
    query: Annotated[str | None, Argument(help="What to look for.")] = None,
    queries: Annotated[
        Path | None, Option(help="A file of queries, in place of QUERY. Gives a row for each hit.")
    ] = None,
    k: Annotated[int, Option("-k", "--top", min=1, help="How many hits for a query.")] = 5,
    min_score: Annotated[
        float | None, Option(help="Leave out the hits that score less. Start with 0.4.")
    ] = None,
    where: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=VALUE", help="Search only these rows. May be repeated."),
    ] = None,
    rerank: Annotated[
        bool, Option("--rerank", help="Ask the likely model about the best hits.")
    ] = False,
    exact: Annotated[
        bool, Option("--exact", help="With --queries, scan even 50,000 texts or more.")
    ] = False,
    output: OutputFile = None,
    report: Report = None,
    model: Model = None,
    encoder: Encoder = None,
    ranking: RankingOption = None,
    raw: Raw = False,
    columns: Columns = None,
    query_columns: Annotated[
        list[str] | None,
        Option("--query-column", help="The same for --queries.", show_default="--column"),
    ] = None,
    *,
    reading: ReadOptions,
) -> None:
    """Print the rows that are closest to a query, best first, or match a file of queries."""
    from ..search.index import Index, check_settings
    from ..search.output import match_source, read_conditions, search_source

    if (query is None) == (queries is None):
        raise TextsimError("Give either a query or --queries FILE.")
    if queries is None and (report or query_columns):
        raise TextsimError("--report and --query-column need --queries.")
    inputs, conditions = list(filter(None, [source, queries])), read_conditions(where)
    check_settings(k, conditions, min_score)
    check_output(output, *inputs)
    if report:
        check_page(report, *inputs)
    searched = source if source.is_dir() else read_rows(source, reading)
    index = Index(load_bulk_pipeline(model), encoder=encoder, raw=raw, ranking=ranking)
    settings = {"min_score": min_score, "rerank": rerank}
    if queries is None:
        found = search_source(index, searched, columns, str(query), k, conditions, **settings)
        write_rows(found, output)
        return
    asked = read_rows(queries, reading)
    found, matches = match_source(
        index, searched, columns, asked, query_columns, k, conditions, exact=exact, **settings
    )
    write_rows_and_page(found, output, matches.render_page() if report else None, report)
