import logging

from ..core.atomic import check_folder
from ..io.options import ReadOptions
from ..io.readers import read_rows
from .options import Columns, Encoder, File, IdColumn, Model, OutputFolder, reads_files
from .pipelines import load_pipeline_for

logger = logging.getLogger(__name__)


@reads_files
def index(
    file: File,
    output: OutputFolder,
    model: Model = None,
    encoder: Encoder = None,
    columns: Columns = None,
    id_column: IdColumn = None,
    *,
    reading: ReadOptions,
) -> None:
    """Save a file's texts as an index, for `textsim search` and for Python."""
    from ..search.index import Index
    from ..search.index_file import INDEX_FILE

    check_folder(output, INDEX_FILE, file, model)
    rows = read_rows(file, reading)
    texts, ids = rows.texts(columns), rows.ids(id_column)
    made = Index(load_pipeline_for(texts, file, model, encoder), encoder=encoder)
    made.add(texts, ids)
    made.to_disk(output)
    logger.info(f"Saved {len(made):,} texts to {output}.")
