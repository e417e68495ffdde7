from typing import Annotated

from typer import Option

from ..core.atomic import check_folder
from ..core.errors import TextsimError
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..search.settings import Ranking
from .options import Columns, Encoder, File, IdColumn, Model, OutputFolder, Raw, reads_files
from .pipelines import load_bulk_pipeline

RankingOption = Annotated[
    Ranking | None,
    Option(
        help="By meaning and spelling joined, or by the plain cosine of the vectors.",
        show_default="the index's, else joined",
    ),
]


@reads_files
def index(
    file: File,
    output: OutputFolder,
    fields: Annotated[
        list[str] | None,
        Option("--field", help="A column to keep, for the hits and for --where. May be repeated."),
    ] = None,
    update: Annotated[
        bool,
        Option("--update", help="Add, change and remove rows by id, so that it matches FILE."),
    ] = False,
    keep_missing: Annotated[
        bool, Option("--keep-missing", help="With --update, keep the rows that FILE lacks.")
    ] = False,
    model: Model = None,
    encoder: Encoder = None,
    ranking: RankingOption = None,
    raw: Raw = False,
    columns: Columns = None,
    id_column: IdColumn = None,
    *,
    reading: ReadOptions,
) -> None:
    """Save a file's texts as an index, for `textsim search` and for Python."""
    from ..search.index import Index
    from ..search.index_file import INDEX_FILE
    from ..search.output import index_rows

    if keep_missing and not update:
        raise TextsimError("--keep-missing needs --update.")
    check_folder(output, INDEX_FILE, file, model)
    rows = read_rows(file, reading)
    index_rows(
        Index(load_bulk_pipeline(model), encoder=encoder, raw=raw, ranking=ranking),
        rows,
        output,
        columns=columns,
        id_column=id_column,
        fields=fields,
        update=update,
        keep_missing=keep_missing,
    )
